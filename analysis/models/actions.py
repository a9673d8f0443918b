from django.db import models


class Action(models.Model):
    """How a form was answered, so that the same form sent again gets the same answer."""

    key = models.CharField(max_length=64, primary_key=True)
    time = models.DateTimeField(auto_now_add=True, db_index=True)
    status = models.PositiveSmallIntegerField()
    headers = models.JSONField()
    body = models.BinaryField()
    messages = models.JSONField(help_text="Each with its level and its text.")

    def __str__(self) -> str:
        return self.key

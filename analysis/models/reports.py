from django.db import models


class Study(models.Model):
    """A selection of films, frozen as its archive's bytes. It points to nothing that changes."""

    name = models.CharField(max_length=200, unique=True)
    description = models.TextField()
    created = models.DateTimeField(auto_now_add=True)
    archive = models.BinaryField()
    sha256 = models.CharField(max_length=64)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.name

from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse


class SavedView(models.Model):
    """An address in Explore. It shows the library as it is when opened."""

    name = models.CharField(max_length=200, unique=True)
    page = models.CharField(max_length=20)
    query = models.TextField(blank=True)

    class Meta:
        ordering = [Lower("name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"{reverse(f'dashboard-{self.page}')}?{self.query}"

import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse

from analysis import storage
from analysis.models.films import Movie


class Upload(models.Model):
    """A file on its way in. It is written where the film will keep it, so it never moves."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    file_name = models.CharField(max_length=255)
    length = models.BigIntegerField()
    # The browser's mark for the file, by which it finds this upload again after a reload.
    fingerprint = models.CharField(max_length=100, blank=True)
    touched = models.DateTimeField(auto_now=True)
    movie = models.ForeignKey(Movie, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return self.file_name

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.pk])

    @property
    def file(self) -> str:
        return storage.film_name(self.pk)

    @property
    def offset(self) -> int:
        """The file on disk is the truth, whenever the server was stopped."""
        if self.movie_id:
            return self.length
        return storage.size_of(self.file) or 0

    @property
    def was_duplicate(self) -> bool:
        return self.movie is not None and self.movie.file != self.file

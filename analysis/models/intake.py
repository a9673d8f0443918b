import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse

from analysis import storage
from analysis.models.films import Movie
from analysis.models.names import Series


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
        return storage.size_here(self.file) or 0

    @property
    def was_duplicate(self) -> bool:
        return self.movie is not None and all(own.file != self.file for own in self.movie.files)


class KnownHash(models.Model):
    """The hash of a file on a drive, which holds for as long as its size and times do."""

    path = models.TextField(unique=True)
    stamp = models.CharField(max_length=80)
    sha256 = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.path


class Sheet(models.Model):
    """A spreadsheet of films as it was last added, so that its next version can be compared."""

    name = models.CharField(max_length=255)
    columns = models.JSONField(default=dict, help_text="How each was read, by its heading.")
    imported = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name


class SheetRow(models.Model):
    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="rows")
    key = models.TextField(help_text="Of the cells that say which film it means.")
    label = models.TextField()
    values = models.JSONField(default=dict, help_text="The details that it gave.")
    films = models.ManyToManyField(Movie, related_name="sheet_rows")
    series = models.ForeignKey(
        Series, models.SET_NULL, null=True, related_name="+", help_text="If it is about a series."
    )
    paired = models.BooleanField(default=False, help_text="A person chose its film.")
    skipped = models.BooleanField(default=False, help_text="A person unticked it.")

    def __str__(self) -> str:
        return self.label


class Intake(models.Model):
    """A folder, a sheet or both on their way in: previewed, adjusted, then carried out once."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    created = models.DateTimeField(auto_now_add=True)
    folder = models.TextField(blank=True)
    sheet_name = models.CharField(max_length=255, blank=True)
    sheet = models.BinaryField(default=b"")
    choices = models.JSONField(default=dict)  # `analysis.intake.choices.Choices`
    report = models.JSONField(default=dict)
    is_done = models.BooleanField(default=False)

    def __str__(self) -> str:
        return " and ".join(filter(None, [self.folder, self.sheet_name]))

    def get_absolute_url(self) -> str:
        return reverse("intake-report", args=[self.pk])

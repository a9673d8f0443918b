from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from django.conf import settings
from django.conf.locale import LANG_INFO
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from analysis import storage
from ml.formats.writers import speech_only
from ml.media.tracks import FIRST_STREAM, Track, layout_name
from ml.segments import Segment

if TYPE_CHECKING:
    from analysis.models.jobs import Job

_BROWSER_CONTAINERS = {"mov": "video/mp4", "matroska": "video/webm"}
_BROWSER_VIDEO = {"h264", "vp8", "vp9", "av1"}
_BROWSER_AUDIO = {"aac", "mp3", "opus", "vorbis", "flac"}


def language_name(code: str) -> str:
    known = LANG_INFO.get(code.split("-")[0])
    return str(known.get("name", code)) if known else code


class Named(models.Model):
    name = models.CharField(max_length=100)

    class Meta:
        abstract = True
        ordering = [Lower("name")]
        constraints = [models.UniqueConstraint(Lower("name"), name="%(class)s_named_once")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def named(cls, name: str) -> Self:
        """The same one in any letter case. Compared here, as SQLite folds only ASCII."""
        known = {row.name.casefold(): row for row in cls._default_manager.all()}
        return known.get(name.casefold()) or cls._default_manager.create(
            name=name[0].upper() + name[1:]
        )


class Genre(Named):
    pass


class Collection(Named):
    pass


class Field(Named):
    """An extra column of a spreadsheet, by which films can be filtered and grouped."""


class Movie(models.Model):
    title = models.CharField(max_length=300)
    year = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1880), MaxValueValidator(2100)]
    )
    genres = models.ManyToManyField(Genre, blank=True, related_name="movies")
    imdb_id = models.CharField(
        "IMDb id",
        max_length=12,
        blank=True,
        validators=[RegexValidator(r"^tt\d{7,10}$", "Write it like tt0113277.")],
    )
    series = models.CharField(max_length=300, blank=True, help_text="For an episode.")
    collections = models.ManyToManyField(Collection, blank=True, related_name="movies")
    edition_of = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="editions",
        help_text="Editions of one film count once in dashboards.",
    )
    is_dub = models.BooleanField("This copy is a dub, with no original track", default=False)
    stated_minutes = models.FloatField("Running time on record, in minutes", null=True, blank=True)
    notes = models.TextField(blank=True)
    added = models.DateTimeField(auto_now_add=True)
    added_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="+"
    )

    # A film without a file is a sheet row that awaits one, or has had its media removed.
    file = models.TextField(
        blank=True,
        editable=False,
        help_text="Within the media folder, or absolute if read in place.",
    )
    file_name = models.CharField(max_length=255, editable=False, help_text="As the user named it.")
    size = models.BigIntegerField(default=0, editable=False, db_index=True)
    # A file read in place gets its hash from the worker, which has to read it anyway.
    sha256 = models.CharField(max_length=64, unique=True, null=True, editable=False)  # noqa: DJ001
    container = models.CharField(max_length=20, blank=True, editable=False)
    video_codec = models.CharField(max_length=40, blank=True, editable=False)

    # What the user asked for, as keywords of `FusionSettings`. It outlives any one analysis.
    fusion_settings = models.JSONField(default=dict, editable=False)
    result = models.OneToOneField(
        "Result", models.SET_NULL, null=True, editable=False, related_name="current_for"
    )
    preview_track = models.PositiveSmallIntegerField(null=True, editable=False)

    class Meta:
        verbose_name = "film"

    def __str__(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title

    def get_absolute_url(self) -> str:
        return reverse("film", args=[self.pk])

    @property
    def path(self) -> Path:
        return storage.path_of(self.file)

    @property
    def owns_file(self) -> bool:
        """Only uploads are ours to delete."""
        return storage.is_ours(self.file)

    @property
    def preview_files(self) -> tuple[str, str]:
        return storage.preview_names(self.sha256)

    @property
    def has_preview(self) -> bool:
        return self.result is not None and self.preview_track == self.result.original_track

    def found_speech(self) -> list[Segment]:
        return speech_only(self.result.predictions.segments()) if self.result else []

    @cached_property
    def playable_type(self) -> str | None:
        """Its media type, if browsers show its picture and play the track that we measured."""
        if not (self.file and self.video_codec and self.result) or self.result.original_track != 0:
            return None
        first, *others = self.result.analysis.tracks.values()
        if first.as_track().sources != FIRST_STREAM.sources:
            return None
        plays_first = "default" in first.flags or not any("default" in t.flags for t in others)
        decodes = self.video_codec in _BROWSER_VIDEO and first.codec in _BROWSER_AUDIO
        return _BROWSER_CONTAINERS.get(self.container) if plays_first and decodes else None

    def job(self, making: str) -> Job | None:
        """The latest for the film's "result", "comparison" or "preview". Uses prefetched rows."""
        return next((job for job in self._jobs if job.subject == f"{making} {self.pk}"), None)

    @property
    def result_job(self) -> Job | None:
        return self.job("result")

    @property
    def preview_job(self) -> Job | None:
        return self.job("preview")

    @cached_property
    def _jobs(self) -> list[Job]:
        return list(self.jobs.all())


class Fact(models.Model):
    movie = models.ForeignKey(Movie, models.CASCADE, related_name="facts")
    field = models.ForeignKey(Field, models.CASCADE, related_name="facts")
    value = models.CharField(max_length=300)
    number = models.FloatField(null=True, editable=False, help_text="The value, if it is a number.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["field", "movie"], name="fact_stated_once")]

    def __str__(self) -> str:
        return f"{self.field}: {self.value}"


class AllowedFolder(models.Model):
    path = models.CharField(
        max_length=1000,
        unique=True,
        help_text="People can add films from within this folder of the server.",
    )

    def __str__(self) -> str:
        return self.path

    def clean(self) -> None:
        if not (Path(self.path).is_absolute() and Path(self.path).is_dir()):
            raise ValidationError(
                {"path": "Give the full path of a folder that exists on the server."}
            )


class AudioTrack(models.Model):
    """`ml.media.tracks.Track` as a row. It never changes: another reading gets other rows."""

    movie = models.ForeignKey(Movie, models.CASCADE, related_name="tracks")
    index = models.PositiveSmallIntegerField()
    codec = models.CharField(max_length=40, blank=True)
    sample_rate = models.PositiveIntegerField()
    speakers = models.JSONField()
    language = models.TextField(blank=True)
    title = models.TextField(blank=True)
    flags = models.JSONField()
    declared_end = models.FloatField(null=True)
    sources = models.JSONField(default=list)
    is_alternative = models.BooleanField(default=False)

    class Meta:
        ordering = ["index"]

    def __str__(self) -> str:
        layout = layout_name(self.speakers)
        details = ", ".join(filter(None, [language_name(self.language), layout, self.title]))
        return f"Track {self.index}: {details}" if details else f"Track {self.index}"

    def as_track(self) -> Track:
        return Track.from_dict(vars(self))

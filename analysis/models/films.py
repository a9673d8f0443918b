from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from django.conf import settings
from django.conf.locale import LANG_INFO
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from analysis import storage
from analysis.models.fields import FoldedField
from analysis.models.names import Collection, Genre, Series
from ml.formats.writers import speech_only
from ml.media.parts import is_a_part
from ml.media.tracks import FIRST_STREAM, Track
from ml.segments import Segment
from ml.words import fold, title_key

if TYPE_CHECKING:
    from analysis.models.jobs import Job

_BROWSER_CONTAINERS = {"mov": "video/mp4", "matroska": "video/webm"}
_BROWSER_VIDEO = {"h264", "vp8", "vp9", "av1"}
_BROWSER_AUDIO = {"aac", "mp3", "opus", "vorbis", "flac"}


def language_name(code: str) -> str:
    known = LANG_INFO.get(code.split("-")[0])
    return gettext(known.get("name", code)) if known else code


class Source(models.TextChoices):
    """Who gave a detail. One that nobody gave was read from the file's name or tags."""

    SHEET = "sheet"
    PERSON = "person"


class FileState(models.TextChoices):
    """As the last look at its folder found it."""

    FINE = ""
    MISSING = "missing"
    CHANGED = "changed"  # and not yet analysed again


class MediaFile(models.Model):
    file = models.TextField(
        blank=True,
        editable=False,
        help_text="Within the media folder, or absolute if read in place.",
    )
    file_name = models.CharField(
        gettext_lazy("file name"),
        max_length=255,
        editable=False,
        help_text=gettext_lazy("As the user named it."),
    )
    size = models.BigIntegerField(
        gettext_lazy("size in bytes"), default=0, editable=False, db_index=True
    )
    modified = models.BigIntegerField(
        default=0, editable=False, help_text="In ns. With its size, it marks a file with no hash."
    )
    sha256 = models.CharField(max_length=64, null=True, editable=False)  # noqa: DJ001

    class Meta:
        abstract = True


class MovieQuerySet(models.QuerySet["Movie"]):
    def search(self, text: str) -> Self:
        """Those with every word in their title or file name, whatever the case and accents."""
        films = self
        for word in fold(text).split()[:20]:
            named = Series.objects.filter(key__contains=word)
            films = films.filter(
                Q(title_key__contains=word) | Q(name_key__contains=word) | Q(series__in=named)
            )
        return films


class Movie(MediaFile):
    """One edition of a work, which is a film or an episode. `work_id` is the same for all of them.

    One without a file is a sheet row that awaits one, or has had its media removed. One in
    `parts` has the first part's file, their total size, and a digest of their hashes.
    """

    title = models.CharField(gettext_lazy("title"), max_length=300)
    title_key = FoldedField("title", title_key)
    name_key = FoldedField("file_name")
    year = models.PositiveSmallIntegerField(
        gettext_lazy("year"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1880), MaxValueValidator(2100)],
    )
    genres = models.ManyToManyField(
        Genre, verbose_name=gettext_lazy("genres"), blank=True, related_name="movies"
    )
    imdb_id = models.CharField(
        gettext_lazy("IMDb id"),
        max_length=12,
        blank=True,
        validators=[RegexValidator(r"^tt\d{7,10}$", gettext_lazy("Write it like tt0113277."))],
    )
    series = models.ForeignKey(
        Series,
        models.SET_NULL,
        verbose_name=gettext_lazy("series"),
        null=True,
        blank=True,
        related_name="episodes",
    )
    season = models.PositiveSmallIntegerField(gettext_lazy("season"), null=True, blank=True)
    episode = models.PositiveSmallIntegerField(gettext_lazy("episode"), null=True, blank=True)
    collections = models.ManyToManyField(
        Collection, verbose_name=gettext_lazy("collections"), blank=True, related_name="movies"
    )
    edition_of = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="editions",
        help_text="Editions of one film count once in dashboards.",
    )
    different_from = models.ManyToManyField(
        "self", editable=False, help_text="Films that a person has said are not its editions."
    )
    is_dub = models.BooleanField(
        gettext_lazy("This copy is a dub, with no original track"), default=False
    )
    stated_minutes = models.FloatField(
        gettext_lazy("Running time on record, in minutes"), null=True, blank=True
    )
    notes = models.TextField(gettext_lazy("notes"), blank=True)
    is_invented = models.BooleanField(default=False, editable=False, db_index=True)
    sources = models.JSONField(default=dict, editable=False, help_text="Each detail's `Source`.")
    added = models.DateTimeField(gettext_lazy("added"), auto_now_add=True)
    added_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        verbose_name=gettext_lazy("added by"),
        null=True,
        editable=False,
        related_name="+",
    )

    file_state = models.CharField(max_length=7, choices=FileState, default="", editable=False)
    may_need_repair = models.BooleanField(
        default=False,
        db_default=False,
        editable=False,
        help_text="Version 0.1.0 added it as a film, and it is named like an episode or a part.",
    )
    # A file read in place gets its hash from the worker, which has to read it anyway.
    sha256 = models.CharField(  # noqa: DJ001
        gettext_lazy("SHA-256 checksum"), max_length=64, unique=True, null=True, editable=False
    )
    container = models.CharField(max_length=20, blank=True, editable=False)
    video_codec = models.CharField(max_length=40, blank=True, editable=False)

    # What the user asked for, as keywords of `FusionSettings`. It outlives any one analysis.
    fusion_settings = models.JSONField(default=dict, editable=False)
    result = models.OneToOneField(
        "Result", models.SET_NULL, null=True, editable=False, related_name="current_for"
    )
    preview_track = models.PositiveSmallIntegerField(null=True, editable=False)

    objects = MovieQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["title_key"], name="film_by_title"),
            models.Index(fields=["imdb_id"], name="film_by_imdb_id"),
        ]
        verbose_name = gettext_lazy("film")
        verbose_name_plural = gettext_lazy("films")

    def __str__(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title

    def save(self, *args: Any, update_fields: Any = None, **kwargs: Any) -> None:
        if update_fields is not None:
            keys = {"title": "title_key", "file_name": "name_key"}
            update_fields = {*update_fields, *(keys[n] for n in update_fields if n in keys)}
        super().save(*args, update_fields=update_fields, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("film", args=[self.pk])

    @property
    def work_id(self) -> int:
        return self.edition_of_id or self.pk

    @property
    def files(self) -> list[MediaFile]:
        return list(self.parts.all()) or [self]

    @property
    def path(self) -> Path:
        """What decoders read."""
        return storage.path_of(self.sound_file)

    @property
    def sound_file(self) -> str:
        return storage.joined_name(self.pk) if self.file and len(self.files) > 1 else self.file

    @property
    def stored_files(self) -> dict[str, str | None]:
        """The files that it should have, previews aside, each with its hash if that is known."""
        files = {own.file: own.sha256 for own in self.files if own.file}
        is_joined = self.file and self.result_id and self.file_state != FileState.CHANGED
        return {self.sound_file: None} | files if is_joined else files

    @property
    def lacks_parts(self) -> bool:
        """Going by its files' names, unless a person has said which files it has."""
        if "parts" in self.sources:
            return False
        numbers = [part.number for part in self.parts.all()]
        return numbers[-1] != len(numbers) if numbers else is_a_part(self.file_name, self.size)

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

    def field_values(self) -> defaultdict[int, list[str]]:
        """By field. Uses prefetched rows."""
        values = defaultdict(list)
        for fact in sorted(self.facts.all(), key=lambda fact: fact.pk):
            values[fact.field_id].append(fact.value)
        return values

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


class Part(MediaFile):
    """One of the files of a film that is in several."""

    movie = models.ForeignKey(Movie, models.CASCADE, related_name="parts")
    number = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return self.file_name


class AllowedFolder(models.Model):
    path = models.CharField(
        gettext_lazy("path"),
        max_length=1000,
        unique=True,
        help_text=gettext_lazy("People can add films from within this folder of the server."),
    )

    class Meta:
        verbose_name = gettext_lazy("allowed folder")
        verbose_name_plural = gettext_lazy("allowed folders")

    def __str__(self) -> str:
        return self.path

    def clean(self) -> None:
        if not (Path(self.path).is_absolute() and Path(self.path).is_dir()):
            raise ValidationError(
                {"path": gettext("Give the full path of a folder that exists on the server.")}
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
        layout = self.as_track().layout
        details = ", ".join(filter(None, [language_name(self.language), layout, self.title]))
        return (
            gettext("Track {index}: {details}").format(index=self.index, details=details)
            if details
            else gettext("Track {index}").format(index=self.index)
        )

    def as_track(self) -> Track:
        return Track.from_dict(vars(self))

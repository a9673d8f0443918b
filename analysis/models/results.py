from collections.abc import Sequence
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy

from analysis.models.analyses import BEFORE_VOICES, Analysis
from analysis.models.fields import RecordsField
from analysis.models.films import AudioTrack
from analysis.models.segments import StoredSegment
from ml.formats.writers import speech_only
from ml.media.tracks import Track
from ml.scoring.confusion import ratio
from ml.segments import Segment
from ml.systems import SYSTEMS
from ml.timeline import without
from ml.voices.embeddings import Embeddings


class StoredTotals(models.Model):
    """`ml.totals.Totals` as a row, with the length of the film that they are of."""

    duration = models.FloatField()
    female_share = models.FloatField(
        gettext_lazy("women's share"),
        null=True,
        help_text=gettext_lazy("Empty when no speech was found."),
    )
    female_seconds = models.FloatField()
    male_seconds = models.FloatField()
    child_seconds = models.FloatField(db_default=0)
    singing_seconds = models.FloatField()
    doubtful_seconds = models.FloatField()
    female_turns = models.PositiveIntegerField()
    male_turns = models.PositiveIntegerField()
    longest_without_female = models.FloatField()
    excluded_seconds = models.FloatField()
    first_voice = models.CharField(max_length=6, blank=True)

    class Meta:
        abstract = True

    @property
    def mean_turns(self) -> list[float | None]:
        """Seconds of speech in a woman's turn, and in a man's."""
        return [
            ratio(self.female_seconds, self.female_turns),
            ratio(self.male_seconds, self.male_turns),
        ]

    @property
    def no_speech_seconds(self) -> float:
        """Singing included."""
        spoken = self.female_seconds + self.male_seconds + self.child_seconds
        return max(0, self.duration - self.excluded_seconds - spoken)


class Result(StoredTotals):
    """One fusion of one analysis. Never changed once written, since its figures get published."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="results")
    created = models.DateTimeField(gettext_lazy("created"), auto_now_add=True)
    settings = models.JSONField()  # `FusionSettings`, with the excluded spans
    software_version = models.CharField(max_length=40, default="")
    # As in `ml.pipeline.Outcome`.
    system_version = models.CharField(max_length=40, default="")
    identity = models.CharField(max_length=64, default="")
    original_track = models.PositiveSmallIntegerField()
    cut_short = models.BooleanField(gettext_lazy("cut short"))
    warnings = models.JSONField()
    reading = models.TextField(default="", help_text="How the file was read, in sentences.")
    why_no_voices = models.TextField(
        db_default=BEFORE_VOICES, help_text="Empty if they were looked for."
    )
    rival_tracks = models.JSONField(default=list, help_text="Other readings, with other shares.")

    original_share = models.FloatField(null=True, help_text="From the original's mono mix alone.")
    lowest_agreement = models.FloatField(null=True, help_text="Among the channels that were used.")
    original_is_dub = models.BooleanField(help_text="The file itself says so.")
    stratum_seconds = models.JSONField(help_text="By the name of each stratum.")

    class Meta(StoredTotals.Meta):
        verbose_name = gettext_lazy("result")
        verbose_name_plural = gettext_lazy("results")

    def __str__(self) -> str:
        return f"Result {self.pk}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A result never changes. Write a new one.")
        super().save(*args, **kwargs)

    @property
    def original(self) -> Track:
        return self.analysis.tracks[self.original_track].as_track()

    @property
    def system_label(self) -> str:
        return f"{self.analysis.system} {self.system_version}"

    @property
    def could_have_voices(self) -> bool:
        return self.analysis.system not in SYSTEMS or SYSTEMS[self.analysis.system].groups_voices

    @property
    def embeddings(self) -> Embeddings | None:
        """Those that its voices were grouped from."""
        return None if self.why_no_voices else self.analysis.load_embeddings()

    def counted(self, segments: Sequence[Segment]) -> list[Segment]:
        """Without the spans that the user has excluded."""
        return without(segments, self.settings["excluded_spans"])

    def counted_speech(self) -> list[Segment]:
        """The segments that add up to this result's speaking times."""
        return self.counted(speech_only(self.predictions.segments()))


class Prediction(StoredSegment):
    result = models.ForeignKey(Result, models.CASCADE, related_name="predictions")
    voice = models.PositiveIntegerField(null=True)


class ChannelVerdict(models.Model):
    """What one channel said, and what a result made of it: `ml.fusion.fuse.ChannelReport`."""

    result = models.ForeignKey(Result, models.CASCADE, related_name="verdicts")
    track = models.ForeignKey(AudioTrack, models.CASCADE, related_name="+")
    mix = models.CharField(max_length=6)
    used = models.BooleanField()
    reason = models.TextField()
    offset = models.FloatField()
    female_share = models.FloatField(null=True)
    speech_seconds = models.FloatField(null=True, help_text="Empty if it was only sampled.")
    agreement = models.FloatField(null=True)
    warnings = models.JSONField()
    timeline = RecordsField(Segment)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.track} ({self.mix})"

from functools import cached_property

from django.db import models
from django.utils.translation import gettext, gettext_lazy, gettext_noop

from analysis.models.films import AudioTrack, Movie
from ml.voices.embeddings import Embeddings

BEFORE_VOICES = gettext_noop("It was analysed before MediaGender told voices apart.")


class Analysis(models.Model):
    """What one system found in one file: `ml.pipeline.Detection`. It never changes."""

    movie = models.ForeignKey(
        Movie, models.CASCADE, verbose_name=gettext_lazy("film"), related_name="analyses"
    )
    created = models.DateTimeField(gettext_lazy("created"), auto_now_add=True)
    system = models.CharField(gettext_lazy("system"), max_length=60)
    for_comparison = models.BooleanField(
        default=False, help_text="It does not change the film's figure."
    )

    segmenter = models.JSONField(default=dict)
    versions = models.JSONField(default=dict)
    file_hash = models.CharField(max_length=64, blank=True)
    model_hash = models.CharField(max_length=64, blank=True)
    frames_identity = models.CharField(max_length=64, default="")
    declared_duration = models.FloatField(null=True)
    layout = models.CharField(max_length=20, default="automatic")
    reading = models.TextField(default="")
    why_no_embeddings = models.TextField(db_default=BEFORE_VOICES)
    # The one field that is filled in later, for analyses from before files were read as tracks.
    is_misread = models.BooleanField(null=True, default=False)

    class Meta:
        verbose_name = gettext_lazy("analysis")
        verbose_name_plural = gettext_lazy("analyses")

    def __str__(self) -> str:
        return gettext("Analysis {pk} ({system})").format(pk=self.pk, system=self.system)

    @cached_property
    def tracks(self) -> dict[int, AudioTrack]:
        rows = AudioTrack.objects.filter(pk__in=self.channels.values("track"))
        return {row.index: row for row in rows}

    def load_embeddings(self) -> Embeddings | None:
        row = VoiceEmbeddings.objects.filter(analysis=self).first()
        return Embeddings.from_bytes(bytes(row.data)) if row else None


class VoiceEmbeddings(models.Model):
    """In a table of their own, so that no page or export reads them by accident."""

    analysis = models.OneToOneField(Analysis, models.CASCADE, primary_key=True, related_name="+")
    data = models.BinaryField()  # `Embeddings.to_bytes`

    def __str__(self) -> str:
        return gettext("Embeddings of analysis {pk}").format(pk=self.pk)


class ChannelResult(models.Model):
    """What the system heard in one channel. Fusion needs nothing else, and no audio."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="channels")
    track = models.ForeignKey(AudioTrack, models.CASCADE, related_name="+")
    mix = models.CharField(max_length=6)
    frames = models.BinaryField()  # `Frames.to_bytes`
    coverage = models.JSONField()  # `ml.media.decode.Coverage`

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["analysis", "track", "mix"], name="channel_heard_once")
        ]

    def __str__(self) -> str:
        return f"{self.track} ({self.mix})"

from django.db import models

from analysis.models.films import AudioTrack, Movie
from analysis.models.jobs import ACTIVE, Job, State


class Analysis(Job):
    """One run of one system on one film."""

    movie = models.ForeignKey(Movie, models.CASCADE, related_name="analyses")
    system = models.CharField(max_length=60)
    for_comparison = models.BooleanField(default=False, help_text="It leaves the film's figure.")
    listened = models.FloatField(null=True, help_text="Seconds that the long part took.")

    settings = models.JSONField(default=dict, help_text="The system's segmenter.")
    versions = models.JSONField(default=dict)
    file_hash = models.CharField(max_length=64, blank=True)
    model_hash = models.CharField(max_length=64, blank=True)
    declared_duration = models.FloatField(null=True)

    class Meta:
        verbose_name_plural = "analyses"
        constraints = [
            models.UniqueConstraint(
                fields=["movie"], condition=models.Q(state__in=ACTIVE), name="one_active_analysis"
            )
        ]

    def __str__(self) -> str:
        return f"Analysis {self.pk} ({self.system}, {self.state})"

    @property
    def stage(self) -> str:
        if self.state == State.RUNNING and not self.progress:
            return "Reading the file"
        return self.get_state_display()


class ChannelResult(models.Model):
    """What the system heard in one channel. Fusion needs nothing else, and no audio."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="channels")
    track = models.ForeignKey(AudioTrack, models.CASCADE, related_name="+")
    mix = models.CharField(max_length=6)
    frames = models.BinaryField(help_text="`ml.speech.frames.Frames.to_bytes`")
    coverage = models.JSONField(help_text="`ml.media.decode.Coverage`")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["analysis", "track", "mix"], name="channel_heard_once")
        ]

    def __str__(self) -> str:
        return f"{self.track} ({self.mix})"

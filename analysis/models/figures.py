from django.db import models
from django.utils.translation import gettext

from analysis.models.films import Movie
from analysis.models.results import StoredTotals
from ml.characters.bechdel import Bechdel


class Figures(StoredTotals):
    """A film's figures after people's corrections. With none, they are its result's.

    Every film with a result has them. Only `analysis.results.figures` writes them.
    """

    movie = models.OneToOneField(Movie, models.CASCADE, primary_key=True, related_name="figures")
    corrections = models.PositiveIntegerField(default=0, help_text="Those that apply to lines.")
    other_seconds = models.FloatField(default=0, help_text="Unclear, or not dialogue.")

    # `CastFigures`, `TalkFigures` and `Bechdel`, which are empty for a film without voices.
    lead_label = models.CharField(max_length=7, blank=True)
    women_over_a_minute = models.PositiveIntegerField(null=True)
    men_over_a_minute = models.PositiveIntegerField(null=True)
    women_in_top_five = models.PositiveIntegerField(null=True)
    share_without_lead = models.FloatField(null=True)
    among_women_seconds = models.FloatField(null=True)
    among_men_seconds = models.FloatField(null=True)
    mixed_seconds = models.FloatField(null=True)
    bechdel = models.CharField(max_length=16, blank=True)

    class Meta:
        verbose_name_plural = "figures"

    def __str__(self) -> str:
        return gettext("Figures of film {pk}").format(pk=self.pk)

    @property
    def no_speech_seconds(self) -> float:
        return max(0, super().no_speech_seconds - self.other_seconds)

    @property
    def bechdel_in_words(self) -> str:
        return Bechdel(self.bechdel).description if self.bechdel else ""

    @property
    def why_no_share(self) -> str:
        if self.corrections:
            return gettext("No women's or men's speech is left after the corrections")
        if self.excluded_seconds:
            return gettext("No speech outside the parts that are left out")
        return gettext("No speech found")

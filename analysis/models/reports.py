from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy

from analysis.models.films import Movie
from analysis.models.names import Series


class Report(models.Model):
    """What to say about which films. Its figures are worked out each time that it is opened."""

    title = models.CharField(gettext_lazy("title"), max_length=200)
    organisation = models.CharField(gettext_lazy("organisation"), max_length=200, blank=True)
    logo = models.BinaryField(default=b"")  # a PNG
    query = models.TextField(blank=True)  # its selection, as in an address
    year = models.PositiveSmallIntegerField(
        gettext_lazy("year"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1880), MaxValueValidator(2100)],
    )
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("saved-report", args=[self.pk])


class Section(models.Model):
    class Period(models.TextChoices):
        YEAR = "year", gettext_lazy("The report's year")
        FIVE_YEARS = "five", gettext_lazy("The five years up to the report's year")
        ALL = "all", gettext_lazy("All years")

    class Display(models.TextChoices):
        BOTH = "both", gettext_lazy("A chart and a table")
        CHART = "chart", gettext_lazy("A chart")
        TABLE = "table", gettext_lazy("A table")

    report = models.ForeignKey(Report, models.CASCADE, related_name="sections")
    position = models.PositiveIntegerField(default=0)
    kind = models.CharField(max_length=20)  # a key of `analysis.reports.sections.KINDS`
    heading = models.CharField(gettext_lazy("heading"), max_length=200, blank=True)
    text = models.TextField(blank=True, max_length=20_000)
    query = models.TextField(blank=True)  # its options, and filters beside the report's
    period = models.CharField(max_length=4, choices=Period, default=Period.ALL)
    display = models.CharField(max_length=5, choices=Display, default=Display.BOTH)
    film = models.ForeignKey(Movie, models.SET_NULL, null=True, related_name="+")
    series = models.ForeignKey(Series, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.heading or self.kind


class Study(models.Model):
    """A selection of films, frozen as its archive's bytes. It points to nothing that changes."""

    name = models.CharField(gettext_lazy("name"), max_length=200, unique=True)
    description = models.TextField()
    created = models.DateTimeField(auto_now_add=True)
    archive = models.BinaryField()
    sha256 = models.CharField(max_length=64)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.name

"""What films are sorted into: genres, collections, series, and fields with their values."""

from typing import Self

from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils.translation import gettext_lazy

from analysis.models.fields import FoldedField
from ml.formats.field_values import MAX_LENGTH, Kind
from ml.words import value_key


class Named(models.Model):
    name = models.CharField(gettext_lazy("name"), max_length=100)
    key = FoldedField("name", value_key)
    aliases = models.JSONField(
        default=list, editable=False, help_text="The keys of names that it had or was merged with."
    )

    class Meta:
        abstract = True
        ordering = [Lower("name")]
        constraints = [models.UniqueConstraint(Lower("name"), name="%(class)s_named_once")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def find(cls, name: str) -> Self | None:
        """Whatever the case and accents, and under an earlier name too."""
        rows, key = cls._default_manager.all(), value_key(name)
        renamed = (row for row in rows.exclude(aliases=[]) if key in row.aliases)
        return rows.filter(key=key).first() or next(renamed, None)

    @classmethod
    def named(cls, name: str) -> Self:
        return cls.find(name) or cls._default_manager.get_or_create(name=cls.shown(name))[0]

    @staticmethod
    def shown(name: str) -> str:
        return name[0].upper() + name[1:] if name.islower() else name


class Genre(Named):
    class Meta(Named.Meta):
        verbose_name = gettext_lazy("genre")
        verbose_name_plural = gettext_lazy("genres")


class Collection(Named):
    class Meta(Named.Meta):
        verbose_name = gettext_lazy("collection")
        verbose_name_plural = gettext_lazy("collections")


class Series(Named):
    name = models.CharField(gettext_lazy("name"), max_length=300)
    year = models.PositiveSmallIntegerField(
        null=True, editable=False, help_text="From its folder. It tells a remake from the first."
    )

    class Meta(Named.Meta):
        verbose_name_plural = "series"

    def get_absolute_url(self) -> str:
        return reverse("series", args=[self.pk])


class Field(Named):
    """Something that users record about films, by which they can be filtered and grouped."""

    KINDS = {
        Kind.CHOICE.value: gettext_lazy("One choice"),
        Kind.CHOICES.value: gettext_lazy("Several choices"),
        Kind.NUMBER.value: gettext_lazy("A number"),
        Kind.DATE.value: gettext_lazy("A date"),
        Kind.TEXT.value: gettext_lazy("Free text"),
    }

    kind = models.CharField(
        gettext_lazy("holds"), max_length=7, choices=KINDS, default=Kind.CHOICE.value
    )
    spellings = models.JSONField(
        default=dict, editable=False, help_text="The value that each merged spelling's key became."
    )

    class Meta(Named.Meta):
        verbose_name = gettext_lazy("field")
        verbose_name_plural = gettext_lazy("fields")

    @property
    def detail_key(self) -> str:
        return f"field-{self.pk}"


class Fact(models.Model):
    """One value of a field. Only a field of several choices has more than one for a film."""

    movie = models.ForeignKey("Movie", models.CASCADE, related_name="facts")
    field = models.ForeignKey(Field, models.CASCADE, related_name="facts")
    value = models.CharField(max_length=MAX_LENGTH, help_text="A date is written 2020-12-31.")
    number = models.FloatField(null=True, editable=False, help_text="The value, if it is a number.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["field", "movie", "value"], name="value_stated_once")
        ]

    def __str__(self) -> str:
        return f"{self.field}: {self.value}"

"""A film's characters, with what its subtitles add to them."""

from functools import cached_property

from django.utils.translation import gettext_lazy

from analysis.models import Subtitle
from analysis.pages.lanes import MEANINGS
from analysis.results.figures import ReviewedFilm
from ml.characters.cast import Character
from ml.characters.likeness import Sounds
from ml.characters.script import Script
from ml.segments import Label

VOICE_LABELS = {
    **{label: MEANINGS[label] for label in (Label.FEMALE, Label.MALE, Label.CHILD)},
    Label.SPEECH: gettext_lazy("Another or unknown"),
    Label.IGNORE: gettext_lazy("Not dialogue"),
}


class CastFilm(ReviewedFilm):
    @cached_property
    def subtitle(self) -> Subtitle | None:
        """The fullest, in the language that is spoken if there are any."""
        texts = self.movie.subtitles.filter(is_pictures=False)
        if not (languages := dict(texts.values_list("pk", "language"))):
            return None
        spoken = self.result.original.language.split("-")[0]
        fitting = [pk for pk, language in languages.items() if language.split("-")[0] == spoken]
        return max(texts.filter(pk__in=fitting or languages), key=lambda own: len(own.cues))

    @cached_property
    def script(self) -> Script:
        return Script(self.subtitle.synced_cues() if self.subtitle else [], self.lines)

    @cached_property
    def suggested_names(self) -> dict[str, str]:
        """For the voices that nobody has named."""
        names = self.script.names()
        return {
            own.key: names[own.key][:100] for own in self.cast if own.key in names and not own.name
        }

    @cached_property
    def words(self) -> dict[str, int | None]:
        """Without subtitles there is no count: never 0."""
        counts = self.script.word_counts()
        return {own.key: counts[own.key] if self.script.said else None for own in self.cast}

    @cached_property
    def sounds(self) -> Sounds | None:
        embeddings = self.result.embeddings
        return Sounds(self.lines, embeddings.spans, embeddings.vectors) if embeddings else None

    @cached_property
    def by_key(self) -> dict[str, Character]:
        return {character.key: character for character in self.cast}

    def character(self, key: str) -> Character | None:
        """A page may still use the key of a voice that has since been merged."""
        return self.by_key.get(self.corrected.current_key(key))

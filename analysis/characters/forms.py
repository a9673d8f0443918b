"""Each form turns what was asked on a page into corrections."""

from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy

from analysis.characters import changes
from analysis.characters.casting import VOICE_LABELS, CastFilm
from analysis.models import Correction
from analysis.results.corrections import fix
from ml.characters.cast import Character
from ml.segments import Label
from ml.timeline import Span

NEW_VOICE = "new"


class SpansField(forms.Field):
    """Values such as "12.4 15.08"."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[Span]:
        try:
            spans = [(float(start), float(end)) for start, end in map(str.split, value or [])]
            if all(0 <= start < end < float("inf") for start, end in spans):
                return spans
        except ValueError:
            pass
        raise forms.ValidationError(gettext("These are not the times of lines."))


class ChangeForm(forms.Form):
    result = forms.IntegerField()

    def __init__(self, film: CastFilm, data: Any) -> None:
        super().__init__(data)
        self.film = film

    def clean_result(self) -> None:
        """The same key is another voice in another result."""
        if self.cleaned_data["result"] != self.film.result.pk:
            raise forms.ValidationError(
                gettext("The film has a new result, so its voices may differ.")
            )

    def corrections(self) -> list[Correction]:
        raise NotImplementedError

    def _character(self, key: str) -> Character:
        if not (character := self.film.character(key)):
            raise forms.ValidationError(gettext("That voice has no lines any more."))
        return character


class VoiceForm(ChangeForm):
    """`was_` fields hold what the page showed, so that only what was changed there is saved."""

    voice = forms.CharField()
    name = forms.CharField(max_length=100, required=False)
    was_name = forms.CharField(required=False)
    label = forms.ChoiceField(choices=VOICE_LABELS.items(), required=False)
    was_label = forms.CharField(required=False)

    def clean_voice(self) -> Character:
        return self._character(self.cleaned_data["voice"])

    def corrections(self) -> list[Correction]:
        given, made = self.cleaned_data, []
        if given["label"] not in ("", given["was_label"]):
            made.append(changes.label(self.film, given["voice"], Label(given["label"])))
        if given["name"] != given["was_name"]:
            made.append(changes.name(self.film, given["voice"], given["name"]))
        return made


class AnswerForm(ChangeForm):
    """A review's answer about one voice or several."""

    voice = forms.Field(widget=forms.MultipleHiddenInput)
    label = forms.TypedChoiceField(choices=VOICE_LABELS.items(), coerce=Label)

    def clean_voice(self) -> list[Character]:
        return list(map(self._character, self.cleaned_data["voice"]))

    def corrections(self) -> list[Correction]:
        given = self.cleaned_data
        return [changes.label(self.film, own, given["label"]) for own in given["voice"]]


class SuggestedNamesForm(ChangeForm):
    def corrections(self) -> list[Correction]:
        film = self.film
        return [
            changes.name(film, film.by_key[k], name) for k, name in film.suggested_names.items()
        ]


class MergeForm(ChangeForm):
    voices = forms.Field(widget=forms.MultipleHiddenInput, required=False)

    def clean_voices(self) -> list[Character]:
        chosen = {own.key: own for own in map(self._character, self.cleaned_data["voices"])}
        if len(chosen) < 2:
            raise forms.ValidationError(
                gettext("Tick at least two different voices to merge them.")
            )
        return list(chosen.values())

    def corrections(self) -> list[Correction]:
        return changes.merge(self.film, self.cleaned_data["voices"])


class MoveForm(ChangeForm):
    lines = SpansField(error_messages={"required": gettext_lazy("Tick the lines to move.")})
    into = forms.CharField()

    def clean_into(self) -> Character | None:
        key = self.cleaned_data["into"]
        return None if key == NEW_VOICE else self._character(key)

    def corrections(self) -> list[Correction]:
        return [changes.move(self.film, self.cleaned_data["lines"], self.cleaned_data["into"])]


class SplitForm(ChangeForm):
    voice = forms.CharField()

    def clean_voice(self) -> list[Span]:
        """The lines that go to a new voice."""
        character, sounds = self._character(self.cleaned_data["voice"]), self.film.sounds
        if not (moved := sounds and sounds.other_speaker(character.lines)):
            raise forms.ValidationError(
                gettext(
                    "No second speaker was found in {character}. Open its lines to move "
                    "them yourself."
                ).format(character=character)
            )
        return [line.span for line in moved]

    def corrections(self) -> list[Correction]:
        return [changes.move(self.film, self.cleaned_data["voice"], None)]


class LineForm(ChangeForm):
    line = SpansField()
    label = forms.TypedChoiceField(choices=[(label, label) for label in Label], coerce=Label)

    def clean_line(self) -> Span:
        start, end = self.cleaned_data["line"][0]
        if end > self.film.result.duration + 0.1:
            raise forms.ValidationError(gettext("That line ends after the film does."))
        return start, end

    def corrections(self) -> list[Correction]:
        return [fix(self.cleaned_data["line"], self.cleaned_data["label"])]


class BechdelForm(ChangeForm):
    """About one exchange, or with none about the whole film."""

    exchange = SpansField(required=False)
    verdict = forms.ChoiceField(choices=[("passes", "passes"), ("fails", "fails")])

    def corrections(self) -> list[Correction]:
        exchange = next(iter(self.cleaned_data["exchange"]), None)
        return [changes.bechdel(exchange, self.cleaned_data["verdict"] == "passes")]

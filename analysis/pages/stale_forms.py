"""A form that was opened before someone else's change never erases that change unseen."""

from typing import TYPE_CHECKING, Any

from django import forms
from django.core import signing
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext

_NAME = "opened_with"

if TYPE_CHECKING:
    _Form = forms.BaseForm
else:
    _Form = object


class RefusesStale(_Form):
    """The page carries the values that it was opened with: `_form.html` shows `opened_with`.

    If they have changed since, the form comes back unsaved with both versions. What the user
    typed is kept, and the fields that they left alone take the newer value.
    """

    def opened_with(self) -> SafeString:
        signed = signing.dumps(self._saved(), salt=_NAME, compress=True)
        return format_html(
            '<input type="hidden" name="{}" value="{}">', self.add_prefix(_NAME), signed
        )

    def full_clean(self) -> None:
        notes = self._take_in_changes() if self.is_bound else {}
        super().full_clean()
        if notes:
            self.add_error(
                None,
                gettext(
                    "Someone changed this after you opened the page, so nothing was "
                    "saved. Check the marked fields, and save again."
                ),
            )
        for name, note in notes.items():
            self.add_error(name, note)

    def _take_in_changes(self) -> dict[str, str]:
        try:
            then = signing.loads(self.data.get(self.add_prefix(_NAME), ""), salt=_NAME)
        except signing.BadSignature:  # a script, which has opened no page
            return {}
        data: Any = self.data.copy()  # type: ignore[attr-defined]
        notes = {}
        for name, now in self._saved().items():
            field = self[name]
            if then.get(name, now) == now or (typed := _texts(field.data)) == now:
                continue
            if typed == then[name]:
                data.setlist(field.html_name, now)
                notes[name] = gettext("This was {old}, and is now {new}.").format(
                    old=_words(field, typed), new=_words(field, now)
                )
            else:
                notes[name] = gettext("This is now {new}. Saving replaces it with yours.").format(
                    new=_words(field, now)
                )
        self.data = data
        return notes

    def _saved(self) -> dict[str, list[str]]:
        return {
            name: _texts(field.prepare_value(self.get_initial_for_field(field, name)))
            for name, field in self.fields.items()
            if not (field.disabled or field.widget.is_hidden or isinstance(field, forms.FileField))
        }


def _texts(value: Any) -> list[str]:
    """A value as a browser would send it, so that saved and typed ones compare."""
    values = value if isinstance(value, list | tuple | set) else [value]
    texts = ("" if one is None or one is False else str(one) for one in values)
    return sorted(filter(None, (text.replace("\r\n", "\n").strip() for text in texts)))


def _words(field: forms.BoundField, texts: list[str]) -> str:
    if isinstance(field.field, forms.BooleanField):
        return gettext("ticked") if texts else gettext("not ticked")
    names = {str(key): str(name) for key, name in getattr(field.field, "choices", [])}
    return f"“{', '.join(names.get(text, text) for text in texts)}”" if texts else gettext("empty")

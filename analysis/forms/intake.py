from dataclasses import astuple
from pathlib import Path
from typing import Any

from django import forms
from django.core import signing

from analysis.intake.folders import allowed_roots
from ml.errors import InputError
from ml.formats.film_sheet import SheetRow, read_film_sheet
from ml.formats.text import MAX_BYTES


class IntakeForm(forms.Form):
    folder = forms.CharField(
        label="Folder on the server", required=False, widget=forms.TextInput({"list": "roots"})
    )
    sheet = forms.FileField(
        label="Spreadsheet",
        required=False,
        help_text="CSV or xlsx, with a Title, File or IMDb id column. Year, Genres, Running time "
        "and Series are read too, and any other column becomes a field to filter and group by.",
    )
    packed_rows = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, files: Any) -> None:
        super().__init__(data, files, label_suffix="")
        self.roots = allowed_roots()
        self.rows: list[SheetRow] = []

    def clean_folder(self) -> Path | None:
        return Path(text) if (text := self.cleaned_data["folder"]) else None

    def clean(self) -> None:
        super().clean()
        given = self.cleaned_data
        try:
            if given.get("sheet"):
                self.rows = read_film_sheet(given["sheet"].read(MAX_BYTES + 1))
            elif given.get("packed_rows"):
                self.rows = [
                    SheetRow(*row) for row in signing.loads(given["packed_rows"], salt="sheet")
                ]
        except (InputError, signing.BadSignature) as error:
            raise forms.ValidationError({"sheet": str(error)}) from error
        if not (self.errors or given["folder"] or self.rows):
            raise forms.ValidationError(
                "Name a folder, choose a spreadsheet with some rows, or both."
            )

    def pack_rows(self) -> str:
        return signing.dumps([astuple(row) for row in self.rows], salt="sheet", compress=True)

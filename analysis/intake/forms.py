from pathlib import Path
from typing import Any

from django import forms

from analysis.intake.folders import allowed_roots, refuse_other_folders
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

    def __init__(self, data: Any, files: Any) -> None:
        super().__init__(data, files, label_suffix="")
        self.roots = allowed_roots()
        self.rows: list[SheetRow] = []

    def clean_folder(self) -> str:
        if folder := self.cleaned_data["folder"]:
            try:
                refuse_other_folders(Path(folder), self.roots)
            except InputError as error:
                raise forms.ValidationError(str(error)) from error
        return folder

    def clean(self) -> None:
        super().clean()
        if sheet := self.cleaned_data.get("sheet"):
            try:
                self.rows = read_film_sheet(sheet.read(MAX_BYTES + 1))
            except InputError as error:
                raise forms.ValidationError({"sheet": str(error)}) from error
        if not (self.errors or self.cleaned_data["folder"] or self.rows):
            raise forms.ValidationError(
                "Name a folder, choose a spreadsheet with some rows, or both."
            )

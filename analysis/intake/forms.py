from pathlib import Path
from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy

from analysis.films.vocabulary import Vocabulary
from analysis.intake.choices import Choices
from analysis.intake.folders import allowed_roots, is_within, refuse_other_folders
from analysis.intake.sheets import read_sheet
from analysis.models import AllowedFolder, Intake, User
from ml.errors import InputError
from ml.formats.text import MAX_BYTES


class IntakeForm(forms.Form):
    folder = forms.CharField(
        label=gettext_lazy("Folder on the server"),
        required=False,
        max_length=1000,
        widget=forms.TextInput({"list": "roots"}),
        help_text=gettext_lazy("Its full path, on the computer that runs MediaGender."),
    )
    allow = forms.BooleanField(
        label=gettext_lazy("Allow this folder, so that managers can add films from it"),
        required=False,
    )
    sheet = forms.FileField(
        label=gettext_lazy("Spreadsheet"),
        required=False,
        help_text=gettext_lazy(
            "A CSV or Excel file with a row for each film. You will see how each column "
            "is read, and can change it."
        ),
    )

    def __init__(self, user: User, data: Any, files: Any) -> None:
        super().__init__(data, files, label_suffix="")
        self.user, self.roots = user, allowed_roots()
        self.may_allow = user.has_perm("analysis.add_allowedfolder")
        self.initial["allow"] = not self.roots
        if not self.may_allow:
            del self.fields["allow"]

    def clean_sheet(self) -> tuple[str, bytes]:
        if not (sheet := self.cleaned_data["sheet"]):
            return "", b""
        data = sheet.read(MAX_BYTES + 1)
        try:
            read_sheet(data, Choices(), Vocabulary())
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return sheet.name, data

    def clean(self) -> None:
        super().clean()
        # Copying a path in Windows puts quotation marks around it.
        if typed := self.cleaned_data.get("folder", "").strip('"'):
            folder = self.cleaned_data["folder"] = Path(typed)
            if not folder.is_absolute():
                raise forms.ValidationError({"folder": gettext("Give the folder's full path.")})
            try:
                refuse_other_folders(folder, None if self.cleaned_data.get("allow") else self.roots)
            except InputError as error:
                raise forms.ValidationError({"folder": str(error)}) from error
        elif not (self.errors or self.cleaned_data["sheet"][0]):
            raise forms.ValidationError(gettext("Name a folder, choose a spreadsheet, or both."))

    def save(self) -> Intake:
        folder, (name, data) = self.cleaned_data["folder"], self.cleaned_data["sheet"]
        if isinstance(folder, Path) and not is_within(folder, self.roots):
            AllowedFolder.objects.get_or_create(path=str(folder))
        return Intake.objects.create(
            user=self.user, folder=str(folder).strip('"'), sheet_name=name, sheet=data
        )

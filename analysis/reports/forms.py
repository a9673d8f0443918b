from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Q
from django.utils.translation import gettext, gettext_lazy

from analysis.dashboards.drawing.typesetting import picture_as_png
from analysis.dashboards.exploration import PAGES
from analysis.dashboards.selection import Selection
from analysis.models import Field, Movie, Report, SavedView, Section, Series, Study
from analysis.pages.stale_forms import RefusesStale
from analysis.reports import starting_points
from analysis.reports.sections import KINDS, Draft
from ml.errors import InputError
from ml.formats.field_values import Kind
from ml.words import fold

LARGEST_LOGO = 5_000_000  # bytes


class TitleField(forms.CharField):
    """A film or a series, typed by name, since a list of all could hold thousands."""

    def __init__(self, **options: Any) -> None:
        help_text = gettext_lazy("Type its title, or a part of it.")
        super().__init__(label=gettext_lazy("Film or series"), help_text=help_text, **options)

    def clean(self, value: Any) -> Movie | Series | None:
        if not (text := super().clean(value)):
            return None
        name, _, number = text.rpartition(", no. ")
        if name and number.isascii() and number.isdecimal():
            found: list[Movie | Series] = [*Movie.objects.filter(pk=number[:9])]
        else:
            bare = text.rsplit(" (", 1)[0] if text.endswith(")") else text
            series = Series.objects.filter(Q(key__contains=fold(bare)) | Q(name=text))
            found = [*series, *Movie.objects.search(bare).exclude(series__in=series)[:200]]
            found = (
                [own for own in found if fold(str(own)) == fold(text)]
                or [own for own in found if fold(getattr(own, "title", "")) == fold(text)]
                or found
            )
        if len(found) == 1:
            return found[0]
        if not found:
            raise forms.ValidationError(gettext("No film or series has that title."))
        names = "; ".join(map(self.name_of, found[:8]))
        raise forms.ValidationError(
            gettext("Several match. Type one of these in full: {names}").format(names=names)
        )

    @staticmethod
    def name_of(title: Movie | Series) -> str:
        return f"{title}, no. {title.pk}" if isinstance(title, Movie) else str(title)

    @staticmethod
    def put_in(section: Section, title: Movie | Series | None) -> Section:
        section.film = title if isinstance(title, Movie) else None
        section.series = title if isinstance(title, Series) else None
        return section


class DetailsForm(RefusesStale, forms.ModelForm):
    films = forms.ChoiceField(
        label=gettext_lazy("Films"),
        help_text=gettext_lazy("For other films, filter them in Explore and save the view."),
        required=False,
    )
    logo_file = forms.FileField(
        label=gettext_lazy("Logo"),
        help_text=gettext_lazy("A PNG, JPEG or SVG picture."),
        required=False,
        widget=forms.FileInput({"accept": ".png,.jpg,.jpeg,.svg"}),
    )
    remove_logo = forms.BooleanField(label=gettext_lazy("Remove the logo"), required=False)

    class Meta:
        model = Report
        fields = ["title", "organisation", "year"]
        help_texts = {
            "year": gettext_lazy("Sections about a year, or the five years up to it, follow this.")
        }

    def __init__(self, data: Any, files: Any, instance: Report) -> None:
        super().__init__(data, files, instance=instance, label_suffix="")
        views = SavedView.objects.values_list("pk", "name")
        self.fields["films"].choices = [  # type: ignore[attr-defined]
            ("", Selection(instance.query).describe()),
            *([("all", gettext("All films"))] if instance.query else []),
            *(
                (pk, gettext("The films of the saved view “{name}”").format(name=name))
                for pk, name in views
            ),
        ]
        if not instance.logo:
            del self.fields["remove_logo"]

    def clean_logo_file(self) -> bytes:
        file: UploadedFile | None = self.cleaned_data["logo_file"]
        if file and (file.size or 0) > LARGEST_LOGO:
            raise forms.ValidationError(
                gettext("A logo can be {size} MB at most.").format(size=LARGEST_LOGO // 10**6)
            )
        try:
            return picture_as_png(file.read()) if file else b""
        except InputError as error:
            raise forms.ValidationError(str(error)) from error

    def save(self, commit: bool = True) -> Report:
        given, report = self.cleaned_data, self.instance
        if given["logo_file"] or given.get("remove_logo"):
            report.logo = given["logo_file"]
        if given["films"]:
            view = SavedView.objects.filter(
                pk=0 if given["films"] == "all" else given["films"]
            ).first()
            report.query = Selection(view.query).query if view else ""
        return super().save(commit)


class StartForm(forms.Form):
    """`draft` is the new report, once it is valid."""

    start = forms.ChoiceField(
        label=gettext_lazy("Start from"),
        widget=forms.RadioSelect,
        initial="yearly",
        choices={
            "yearly": gettext_lazy(
                "A yearly report: this year against last, five years, groups and rankings"
            ),
            "title": gettext_lazy("A report on one film or series, with its characters"),
            "empty": gettext_lazy("Only a headline and the method"),
        },
    )
    year = forms.IntegerField(
        label=gettext_lazy("Year"), required=False, min_value=1880, max_value=2100
    )
    by = forms.MultipleChoiceField(
        label=gettext_lazy("With a section for each of these"),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    title = TitleField(required=False)

    def __init__(self, selection: Selection, data: Any) -> None:
        super().__init__(data, label_suffix="")
        self._selection = selection
        fields = Field.objects.exclude(kind=Kind.TEXT)
        keys = [
            "genre",
            *(f"field-{pk}" for pk in fields.values_list("pk", flat=True)),
            "collection",
        ]
        self.fields["by"].choices = [(key, selection.variables[key].name) for key in keys]  # type: ignore[attr-defined]
        self.initial = {"year": starting_points.latest_year(selection), "by": keys[:-1][:6]}

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if self._selection.error:
            raise forms.ValidationError(self._selection.error)
        if self.errors:
            return given
        match given:
            case {"start": "yearly", "year": None}:
                self.add_error("year", gettext("Give the year that the report is about."))
            case {"start": "yearly", "year": year, "by": fields}:
                self.draft: Draft = starting_points.yearly(self._selection, year, fields)
            case {"start": "title", "title": None}:
                self.add_error("title", gettext("Name the film or series."))
            case {"start": "title", "title": title}:
                self.draft = starting_points.of_one_title(TitleField.put_in(Section(), title))
            case _:
                self.draft = starting_points.empty(self._selection)
        return given


class SectionForm(RefusesStale, forms.ModelForm):
    """It has only the fields that its kind of section uses."""

    title = TitleField()

    class Meta:
        model = Section
        fields = ["heading", "text", "period", "display"]
        labels = {
            "text": gettext_lazy("Your own text"),
            "period": gettext_lazy("Years"),
            "display": gettext_lazy("Show it as"),
        }
        help_texts = {
            "heading": gettext_lazy("Leave it empty for the usual one."),
            "text": gettext_lazy("It comes under the heading. Each line is a paragraph."),
        }
        widgets = {"text": forms.Textarea({"rows": 4})}

    def __init__(self, data: Any, section: Section) -> None:
        super().__init__(data, instance=section, label_suffix="", prefix="section")
        is_title, chosen = section.kind == "title", section.series or section.film
        self.initial["title"] = TitleField.name_of(chosen) if chosen else ""
        used = {
            "title": is_title,
            "period": KINDS[section.kind].has_films and not is_title and section.report.year,
            "display": section.kind in PAGES or is_title,
        }
        self.fields = {name: own for name, own in self.fields.items() if used.get(name, True)}
        if section.kind == "text":
            self.fields["heading"].help_text = ""

    def save(self, commit: bool = True) -> Section:
        if "title" in self.fields:
            TitleField.put_in(self.instance, self.cleaned_data["title"])
        return super().save(commit)


class ChooseReportForm(forms.Form):
    report = forms.ModelChoiceField(
        Report.objects.defer("logo").order_by("-pk"),
        label=gettext_lazy("Report"),
        required=False,
        empty_label=gettext_lazy("A new report"),
    )


class StudyForm(forms.ModelForm):
    class Meta:
        model = Study
        fields = ["name"]

from django import forms

from analysis.models import Study


class StudyForm(forms.ModelForm):
    class Meta:
        model = Study
        fields = ["name"]

from typing import Any

from django import forms
from django.contrib.auth.forms import (
    AuthenticationForm,
    PasswordChangeForm,
    SetPasswordForm,
    UserCreationForm,
    UsernameField,
)
from django.utils.translation import gettext, gettext_lazy

from analysis.models import User
from analysis.pages.stale_forms import RefusesStale

PASSWORD_HELP = gettext_lazy("At least 8 characters, and not a common password.")


class SignInForm(AuthenticationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs, label_suffix="")


class FirstAccountForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": ""}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs, label_suffix="")
        self.instance.role = User.Role.ADMINISTRATOR
        self.fields["username"].widget.attrs["autocomplete"] = "username"
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["password2"].help_text = ""


class ChoosePasswordForm(SetPasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs, label_suffix="")
        self.fields["new_password1"].help_text = PASSWORD_HELP
        self.fields["new_password2"].help_text = ""


class ChangePasswordForm(ChoosePasswordForm, PasswordChangeForm):
    pass


class InvitationForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["username", "role"]
        field_classes = {"username": UsernameField}
        help_texts = {"username": gettext_lazy("Letters, digits and @ . + - _, with no spaces.")}

    def clean_username(self) -> str:
        name = self.cleaned_data["username"]
        others = User.objects.exclude(pk=self.instance.pk)
        if "username" in self.changed_data and others.filter(username__iexact=name).exists():
            raise forms.ValidationError(gettext("Someone has that name already."))
        return name


class PersonForm(RefusesStale, InvitationForm):
    class Meta(InvitationForm.Meta):
        fields = ["username", "first_name", "last_name", "role", "is_active"]
        labels = {"is_active": gettext_lazy("May sign in")}
        help_texts: dict[str, Any] = {**InvitationForm.Meta.help_texts, "is_active": ""}


class TokenForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("What a new token is for"), max_length=100)

from django import forms
from django.utils.translation import gettext_lazy as _


class PasswordForm(forms.Form):
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        help_text=_("At least 8 characters."),
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class EmailForm(forms.Form):
    email = forms.EmailField(
        label=_("Email (optional)"),
        required=False,
        help_text=_("Only for resetting your password."),
    )


class AccountForm(PasswordForm, EmailForm):
    username = forms.CharField(
        label=_("Username"),
        help_text=_("Colleagues see this beside your work. No spaces."),
        widget=forms.TextInput({"autocomplete": "username", "autofocus": True}),
    )
    field_order = ["username", "password", "email"]


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What is it for?"))
    read_only = forms.BooleanField(label=_("Read-only"), required=False)

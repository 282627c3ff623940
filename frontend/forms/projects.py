from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from acquisition.languages import language_choices
from workspace.models import Role


class ProjectNameForm(forms.Form):
    name = forms.CharField(label=_("Project name"))


class ProjectForm(ProjectNameForm):
    language = forms.ChoiceField(label=_("Language"), choices=language_choices, initial="en")
    other_language = forms.CharField(
        label=_("Another language"), required=False, help_text=_("Its code, such as gd or pt-BR.")
    )

    def arguments(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {"name": data["name"], "language": data["other_language"] or data["language"]}


class RoleForm(forms.Form):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices, initial=Role.ANNOTATOR)


class MemberForm(RoleForm):
    username = forms.CharField(label=_("Username"))
    field_order = ["username", "role"]


class InvitationForm(RoleForm):
    note = forms.CharField(label=_("For whom?"), required=False)
    field_order = ["note", "role"]

from django import forms
from django.utils.translation import gettext_lazy as _


class ProjectFileForm(forms.Form):
    file = forms.FileField(
        label=_("Exported project"), widget=forms.FileInput(attrs={"accept": ".zip"})
    )
    name = forms.CharField(
        label=_("Project name"), required=False, help_text=_("Leave it empty to keep the name.")
    )

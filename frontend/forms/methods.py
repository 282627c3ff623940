from django import forms
from django.utils.translation import gettext_lazy as _


class CountTableForm(forms.Form):
    name = forms.CharField(
        label=_("Name"),
        required=False,
        help_text=_(
            "A short one, such as “web”: a run then gets the columns freq_web and pmi_web."
        ),
    )
    words = forms.IntegerField(
        label=_("Words in the text that was counted"),
        required=False,
        help_text=_("By default, what a file of totals says, or else the sum of the single words."),
    )

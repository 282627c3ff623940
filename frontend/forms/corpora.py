from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from acquisition.languages import get_language, language_choices
from acquisition.models import Corpus, WordList
from acquisition.readers import FORMATS
from acquisition.readers.tagmaps import UNIVERSAL_TAGS, tag_maps
from acquisition.readers.vertical_columns import VERTICAL_ROLES
from acquisition.services.reading import analyser_choices
from frontend.labels import choices_from
from workspace.models import Project

# Past this many, a tag set is better mapped through the API or by a built-in map.
MAX_EDITED_TAGS = 300


class ReadingForm(forms.Form):
    """The options that matter before anything is known of the files."""

    language = forms.ChoiceField(label=_("Language"), required=False)
    analyser = forms.ChoiceField(
        label=_("Analyse raw text with"),
        required=False,
        help_text=_("Built in: tags for English, German and Dutch; words and lemmas otherwise."),
    )
    format = forms.ChoiceField(
        label=_("Format"),
        required=False,
        choices=[("", _("Recognise it")), *choices_from(FORMATS)],
    )
    text_column = forms.CharField(
        label=_("Text column"), required=False, help_text=_("For tables, if it is not obvious.")
    )
    drop_duplicates = forms.BooleanField(label=_("Count repeated sentences once"), required=False)
    keep_other_languages = forms.BooleanField(
        label=_("Keep passages in other languages"), required=False
    )

    def __init__(self, project: Project, language: str, **arguments: Any) -> None:
        super().__init__(**arguments)
        own = get_language(language)
        languages = dict(language_choices())
        languages.setdefault(own.code, f"{own.name} ({own.code})")
        self.fields["language"] = forms.ChoiceField(
            label=_("Language"), required=False, choices=list(languages.items()), initial=own.code
        )
        self.fields["analyser"].choices = analyser_choices(project)  # type: ignore[attr-defined]


class UploadForm(ReadingForm):
    name = forms.CharField(
        label=_("Name"),
        required=False,
        help_text=_("Examples are credited to it. By default, that of the first file."),
    )


class RereadForm(ReadingForm):
    """Also the columns and tags that were found in a corpus."""

    tag_map = forms.ChoiceField(
        label=_("Tag set"),
        required=False,
        choices=[("", _("Recognise it")), *((key, m.title) for key, m in tag_maps().items())],
    )

    def __init__(self, corpus: Corpus, **arguments: Any) -> None:
        super().__init__(corpus.project, corpus.language, initial=corpus.options, **arguments)
        self.corpus = corpus
        self.roles = (corpus.report["vertical"] or {}).get("roles", [])
        tags = sorted(corpus.report["tags"], key=lambda tag: tag["upos"] is not None)
        self.tags = tags[:MAX_EDITED_TAGS]
        for number, role in enumerate(self.roles):
            self.fields[f"column_{number}"] = forms.ChoiceField(
                label=_("Column %s") % (number + 1),
                choices=choices_from(VERTICAL_ROLES),
                initial=role,
            )
        for number, tag in enumerate(self.tags):
            self.fields[f"tag_{number}"] = forms.ChoiceField(
                label=tag["tag"],
                required=False,
                choices=[("", "–"), *((upos, upos) for upos in UNIVERSAL_TAGS)],
                initial=tag["upos"],
            )

    def column_fields(self) -> list[forms.BoundField]:
        return [self[f"column_{number}"] for number in range(len(self.roles))]

    def tag_fields(self) -> list[tuple[dict[str, Any], forms.BoundField]]:
        return [(tag, self[f"tag_{number}"]) for number, tag in enumerate(self.tags)]

    def arguments(self) -> dict[str, Any]:
        """Only what was changed overrides a guess, so that another tag set can take effect."""
        data = self.cleaned_data
        arguments = {name: data[name] for name in self.base_fields}
        if any(field.name in self.changed_data for field in self.column_fields()):
            arguments["vertical_columns"] = [data[field.name] for field in self.column_fields()]
        changed = {
            tag["tag"]: data[field.name]
            for tag, field in self.tag_fields()
            if field.name in self.changed_data
        }
        tags = self.corpus.options.get("tags", {}) | changed
        return arguments | {"tags": {tag: upos for tag, upos in tags.items() if upos}}


class CorpusNameForm(forms.Form):
    name = forms.CharField(label=_("Name"))


class TaggerForm(forms.Form):
    corpus = forms.TypedChoiceField(
        label=_("Learn from"),
        coerce=int,
        help_text=_("Best a corpus whose tags people have checked."),
    )
    name = forms.CharField(
        label=_("Name"), required=False, help_text=_("By default, that of the corpus.")
    )
    parses = forms.BooleanField(
        label=_("Learn dependencies too"),
        required=False,
        help_text=_("This needs a treebank, and takes some minutes for every 20,000 words."),
    )

    def __init__(self, corpora: list[Corpus], **arguments: Any) -> None:
        super().__init__(**arguments)
        self.fields["corpus"].choices = [(c.pk, c.name) for c in corpora]  # type: ignore[attr-defined]


class WordListForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_("A text file with one expression a line, or CSV, TSV, XLSX or ODS."),
    )
    kind = forms.ChoiceField(label=_("Use it as"), choices=WordList.Kind.choices)
    column = forms.CharField(required=False)
    header = forms.NullBooleanField(required=False)

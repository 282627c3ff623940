"""A corpus's reading options: which there are, checking them, and handing them to the readers."""

from importlib.metadata import entry_points
from typing import Any

from django.utils.translation import gettext as _

from acquisition.models import Corpus, Tagger
from acquisition.readers import FORMATS, ReadOptions, ReadReport
from acquisition.readers.tagmaps import check_tags, tag_maps
from acquisition.readers.vertical_columns import check_roles
from workspace.errors import InputError
from workspace.models import Project

MAX_REPORTED_FILES = 500
MAX_REPORTED_TAGS = 1_000
TAGGER_PREFIX = "tagger:"


def analyser_choices(project: Project) -> list[tuple[str, str]]:
    """What raw text can be analysed with. A member never names a path on the server."""
    taggers = project.taggers.filter(ready=True).order_by("name")
    spacy_models = sorted(point.name for point in entry_points(group="spacy_models"))
    return [
        ("default", _("Built in")),
        ("lemmas", _("Words and lemmas only")),
        *((f"{TAGGER_PREFIX}{t.pk}", _("Trained: %(name)s") % {"name": t.name}) for t in taggers),
        *((f"spacy:{name}", f"spaCy: {name}") for name in spacy_models),
    ]


def checked_options(project: Project, options: dict[str, Any]) -> dict[str, Any]:
    """The options as a corpus stores them: valid, and without those left at their default."""
    options = {key: value for key, value in options.items() if value}
    choices = {
        "format": list(FORMATS),
        "tag_map": list(tag_maps()),
        "analyser": [key for key, _title in analyser_choices(project)],
    }
    for field, allowed in choices.items():
        if options.get(field, allowed[0]) not in allowed:
            raise InputError(_("Choose one of: %s.") % ", ".join(allowed), field=field)
    if "vertical_columns" in options:
        options["vertical_columns"] = check_roles(options["vertical_columns"])
    if "tags" in options:
        options["tags"] = check_tags(options["tags"])
    return options


def read_options(corpus: Corpus) -> ReadOptions:
    options = dict(corpus.options)
    if options.get("analyser", "").startswith(TAGGER_PREFIX):
        taggers = Tagger.objects.filter(project=corpus.project, ready=True)
        tagger = taggers.filter(pk=options["analyser"].removeprefix(TAGGER_PREFIX)).first()
        if tagger is None:
            raise InputError(_("The tagger for this corpus has been deleted."), field="analyser")
        options["analyser"] = str(tagger.file)
    return ReadOptions(language=corpus.language, **options)


def report_as_json(report: ReadReport) -> dict[str, Any]:
    tags = report.tag_counts.most_common(MAX_REPORTED_TAGS)
    return {
        "file_count": len(report.files),
        "formats": sorted({key for _name, key in report.files}),
        "files": [{"name": n, "format": key} for n, key in report.files[:MAX_REPORTED_FILES]],
        "left_out_count": len(report.left_out),
        "left_out": [
            {"file": error.file, "line": error.line, "cause": error.cause.replace("\0", "")}
            for error in report.left_out[:MAX_REPORTED_FILES]
        ],
        "analyser": report.analyser,
        "tag_map": report.tag_map,
        "tags": [{"tag": t, "count": n, "upos": report.tag_mapping[t]} for t, n in tags],
        "unmapped_tags": report.unmapped_tags[:MAX_REPORTED_TAGS],
        "vertical": report.vertical and vars(report.vertical),
        "other_languages": [
            {"language": name, "sentences": n} for name, n in report.other_languages.most_common()
        ],
        "other_language_samples": [
            {"document": document, "text": text} for document, text in report.other_language_samples
        ],
        "duplicates": report.duplicates,
    }

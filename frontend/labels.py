"""The labels in the pure cores' tables, which cannot mark them because they import no Django.

A page translates one as it shows it, and `scripts/messages.py` puts them all in the catalogue.
"""

from collections.abc import Iterator, Mapping
from typing import Any, get_args

from django.utils.translation import gettext_lazy

from acquisition.candidate_files.writing import CANDIDATE_FORMATS
from acquisition.collocations.relations import NEIGHBOURS, RELATIONS
from acquisition.evidence.concordance import SORTS
from acquisition.extraction.methods import METHODS
from acquisition.measures import MEASURES
from acquisition.patterns.matcher import MODES
from acquisition.presets import PRESETS
from acquisition.readers import FORMATS as CORPUS_FORMATS
from acquisition.readers.vertical_columns import VERTICAL_ROLES
from annotation.agreement import wording
from annotation.learning import catalogue
from annotation.learning.interface import KINDS
from annotation.rules.admission import RULES
from annotation.rules.templates import TEMPLATES
from annotation.spans.handover import FORMS
from lexicon.entries import shape
from lexicon.entries.typology import PARTS_OF_SPEECH
from lexicon.formats import DESTINATIONS, FORMATS
from lexicon.identification import matches
from workspace.models import Job

_TABLES = (
    (PRESETS, MEASURES, METHODS, MODES, SORTS, RELATIONS, NEIGHBOURS),
    (CORPUS_FORMATS, VERTICAL_ROLES, CANDIDATE_FORMATS, FORMATS, DESTINATIONS),
    (RULES, TEMPLATES, wording.FIGURES, wording.BANDS, wording.REASONS),
    (wording.HEADLINES, list(wording.BANDS), wording.PROVISIONAL, wording.CONSTANT),
    (catalogue.METHODS, catalogue.TOOLS, catalogue.COLUMNS, catalogue.COMPOSITIONS),
    (KINDS, FORMS, matches.REASONS),
    (PARTS_OF_SPEECH, shape.STATUSES, shape.POLARITIES, Job.State.labels),
    [get_args(kind) for kind in (shape.TermStatus, shape.LinkKind, shape.RelationType)],
)
_WORDED = ("title", "titles", "description", "explanation", "drops")


def core_labels(table: Any = _TABLES) -> Iterator[str]:
    if isinstance(table, str):
        yield table
    elif worded := [getattr(table, name) for name in _WORDED if hasattr(table, name)]:
        yield from core_labels(worded)
    elif isinstance(table, Mapping | list | tuple):
        for inner in table.values() if isinstance(table, Mapping) else table:
            yield from core_labels(inner)


def choices_from(table: Mapping[Any, Any]) -> list[tuple[str, Any]]:
    """A form's choices, from a table of labels or of things with a title."""
    return [
        (name, gettext_lazy(each if isinstance(each, str) else each.title))
        for name, each in table.items()
    ]

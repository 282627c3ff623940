"""The names of a lexicon table's columns, and how a cell holds several values."""

import re
import unicodedata
from collections.abc import Iterable

from acquisition.languages import language_choices
from workspace.tables.reading import column_key

# In the order they are written, each with the other names it is read under.
COLUMNS = {
    "id": ("entry id", "identifier"),
    "headword": ("expression", "term", "mwe", "lemma", "phrase", "idiom", "source term", "entry"),
    "pos": ("part of speech", "word class", "upos"),
    "type": (),
    "subtype": (),
    "status": (),
    "frequency": ("freq",),
    "definition": ("gloss", "meaning", "def"),
    "examples": ("example", "context"),
    "variants": ("variant",),
    "domain": ("subject", "subject field"),
    "register": (),
    "polarity": (),
    "paraphrases": ("paraphrase",),
    "frame": (),
    "synset": (),
    "ili": (),
    "note": ("notes", "comment", "comments"),
    "sense id": (),
    "fingerprint": (),
}
KNOWN_NAMES = {name for column, others in COLUMNS.items() for name in (column, *others)}
FIELD_PREFIX = "field: "

_TERMS = re.compile(
    r"(?:(preferred|admitted|deprecated) )?(terms?|translations?|equivalents?|source) ?"
    r"[ (\[]([a-z ]+?(?: [a-z0-9]{2,4})?)[)\]]?"
)
_LANGUAGES = {name.casefold(): code for code, name in language_choices()}
# As a column's whole name, these are likelier a row number or an id than a language.
_NOT_LANGUAGES = {"id", "no", "nb", "nr"}


def term_column(language: str, kind: str) -> str:
    label = {"preferred": "term", "source": "source"}.get(kind, f"{kind} term")
    return f"{label} ({language})"


def read_term_column(name: str) -> tuple[str, str] | None:
    """The language and kind of "fr", "French", "pt-BR", "admitted term (fr)" or "source (fr)"."""
    key = column_key(unicodedata.normalize("NFKC", name))
    found = _TERMS.fullmatch(key)
    status, label, written = found.groups() if found else (None, "term", key)
    language = _language(written, bracketed=bool(found) and key.endswith(")"))
    return (
        (language, "source" if label == "source" else status or "preferred") if language else None
    )


def _language(written: str, bracketed: bool) -> str:
    if written in _LANGUAGES:
        return _LANGUAGES[written]
    base, *subtags = written.split() or [""]
    known = base in _LANGUAGES.values() and base not in _NOT_LANGUAGES
    if not (known or (bracketed and len(base) in (2, 3))):
        return ""
    if not bracketed and any(len(each) != 2 or each == "id" for each in subtags):
        return ""
    return "-".join([base, *(each.upper() if len(each) == 2 else each.title() for each in subtags)])


def field_column(name: str) -> str:
    """A project field's column, marked where its name would be read as something else."""
    taken = column_key(name) in KNOWN_NAMES or read_term_column(name)
    return FIELD_PREFIX + name if taken or name.startswith(FIELD_PREFIX) else name


def join_cell(values: Iterable[str]) -> str:
    return " | ".join([value.replace("|", "\\|") for value in values if value])


def split_cell(cell: str) -> list[str]:
    values = re.split(r"(?<!\\)\||\n", cell) if cell else ()
    return [value.strip().replace("\\|", "|") for value in values if value.strip()]

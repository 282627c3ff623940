"""The table of lexicon formats. Each format's module is loaded when it is first used."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from workspace.errors import InputError
from workspace.wording import gettext as _


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    extension: str
    media_type: str
    destination: str
    drops: str
    writer: str
    reader: str = ""

    @property
    def needs_entries(self) -> bool:
        """Whether the format's schema forbids an empty lexicon."""
        return self.name in ("tbx", "tbx2", "wn-lmf")


DESTINATIONS = {
    "spreadsheet": "Excel or another spreadsheet",
    "translation": "A translation tool",
    "fieldworks": "FieldWorks",
    "website": "A website or dictionary system",
    "nlp": "Language technology",
    "archive": "An archive or another project",
}
_XML = "application/xml"
_TBX_DROPS = (
    "Types, components, variants, frames, paraphrases, register, polarity, wordnet links, "
    "relations, project fields, highlights and votes."
)
_DMLEX_DROPS = (
    "Components other than slots, counts, flexibility, frames, wordnet links, notes, "
    "project fields, the sources of translations and votes."
)
_TABLE_DROPS = (
    "Components, flexibility, relations, the highlights and sources of examples, and votes."
)
FORMATS = {
    each.name: each
    for each in [
        Format(
            "xlsx",
            "Excel workbook",
            "xlsx",
            "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            "spreadsheet",
            _TABLE_DROPS,
            "table_writer.write_xlsx",
            "table_reader.read",
        ),
        Format(
            "csv",
            "CSV",
            "csv",
            "text/csv; charset=utf-8",
            "spreadsheet",
            _TABLE_DROPS,
            "table_writer.write_csv",
            "table_reader.read",
        ),
        Format(
            "tbx2", "TBX v2", "tbx", _XML, "translation", _TBX_DROPS, "tbx.write_v2", "tbx.read"
        ),
        Format("tbx", "TBX v3", "tbx", _XML, "translation", _TBX_DROPS, "tbx.write_v3", "tbx.read"),
        Format(
            "glossary",
            "Glossary (TSV)",
            "tsv",
            "text/tab-separated-values; charset=utf-8",
            "translation",
            "Everything but each headword with its translations, deprecated ones aside.",
            "bilingual.write_glossary",
        ),
        Format(
            "lift",
            "LIFT",
            "lift",
            _XML,
            "fieldworks",
            "The counts of variants, flexibility, wordnet links, deprecated translations, the "
            "status and source of the others, and votes. Components and frames become text.",
            "lift.write",
            "lift.read",
        ),
        Format(
            "tei",
            "TEI Lex-0",
            "tei.xml",
            "application/tei+xml",
            "website",
            "The counts of variants, flexibility and votes. Frames become text.",
            "tei.write",
            "tei.read",
        ),
        Format(
            "dmlex",
            "DMLex JSON",
            "dmlex.json",
            "application/json",
            "website",
            _DMLEX_DROPS,
            "dmlex.write_json",
        ),
        Format(
            "dmlex-xml", "DMLex XML", "dmlex.xml", _XML, "website", _DMLEX_DROPS, "dmlex.write_xml"
        ),
        Format(
            "ontolex",
            "OntoLex-Lemon Turtle",
            "ttl",
            "text/turtle; charset=utf-8",
            "website",
            "The counts of variants, flexibility, frames, polarity, project fields, highlights, "
            "the sources of translations and votes.",
            "ontolex.write",
        ),
        Format(
            "wn-lmf",
            "WN-LMF",
            "lmf.xml",
            _XML,
            "nlp",
            "Components, flexibility, translations, paraphrases, register, polarity, relations, "
            "project fields, highlights, links to broader or narrower synsets, and votes.",
            "wn_lmf.write",
            "wn_lmf.read",
        ),
        Format(
            "spacy",
            "spaCy patterns",
            "jsonl",
            "application/jsonl",
            "nlp",
            "Everything but the id, the type and the words with their slots and gaps.",
            "patterns.write_spacy",
        ),
        Format(
            "mwetoolkit-dict",
            "mwetoolkit dictionary",
            "dict.xml",
            _XML,
            "nlp",
            "Everything but the id, the words with their lemmas and tags, and frequencies.",
            "patterns.write_mwetoolkit",
        ),
        Format(
            "phrase-table",
            "Moses phrase table",
            "txt",
            "text/plain; charset=utf-8",
            "nlp",
            "Everything but the attested forms with their translations, all scored 1. Only the "
            "language with the most translations is written.",
            "bilingual.write_phrase_table",
        ),
        Format(
            "json",
            "Phrasewright JSON",
            "json",
            "application/json",
            "archive",
            "Nothing of an entry. Its history, comments and assignee stay in the project.",
            "native.write",
            "native.read",
        ),
    ]
}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise InputError(
            _(
                "There is no format “{name}”. Choose from: {names}.",
                name=name,
                names=", ".join(FORMATS),
            )
        )
    return FORMATS[name]


def loaded(function: str) -> Callable[..., Any]:
    """A format's `writer` or `reader`."""
    module, _dot, name = function.partition(".")
    return getattr(importlib.import_module(f"{__name__}.{module}"), name)

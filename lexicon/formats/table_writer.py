"""The lexicon as a table: a row for each sense, and its terms in a column for each language."""

from collections.abc import Iterable, Iterator

from lexicon.entries.reading import frame_text, senses_with_examples
from lexicon.entries.shape import Entry, Example, Sense, fingerprint
from lexicon.formats.table_columns import COLUMNS, field_column, join_cell, term_column
from lexicon.formats.writing import Lexicon
from workspace.tables import Cell, write_table, write_workbook

TermColumn = tuple[str, str]  # a language, and a status or "source"
_TERM_ORDER = ["preferred", "admitted", "deprecated", "source"]


def write_csv(lexicon: Lexicon) -> Iterator[bytes]:
    return write_table(*_table(lexicon), "csv")


def write_xlsx(lexicon: Lexicon) -> Iterator[bytes]:
    header = lexicon.header
    about = [
        ("Language", header.language),
        ("Licence", lexicon.licence),
        ("Authors", ", ".join(header.authors)),
        ("Release", header.release),
        ("Date", header.date),
    ]
    return write_workbook(
        [("Lexicon", *_table(lexicon)), ("About", ("Title", lexicon.title), about)]
    )


def _table(lexicon: Lexicon) -> tuple[list[str], Iterator[list[Cell]]]:
    terms, fields = _columns_in_use(lexicon.entries())
    header = [*COLUMNS, *(term_column(*column) for column in terms), *map(field_column, fields)]
    rows = (
        _row(entry, sense, examples, terms, fields)
        for entry in lexicon.entries()
        for sense, examples in senses_with_examples(entry)
    )
    return header, rows


def _columns_in_use(entries: Iterable[Entry]) -> tuple[list[TermColumn], list[str]]:
    terms: set[TermColumn] = set()
    fields: dict[str, str] = {}
    for entry in entries:
        fields |= entry.fields
        for sense in entry.senses:
            fields |= sense.fields
            for translation in sense.translations:
                terms.add((translation.language, translation.status))
                if translation.source:
                    terms.add((translation.language, "source"))
    return sorted(terms, key=lambda term: (term[0], _TERM_ORDER.index(term[1]))), list(fields)


def _terms(sense: Sense, language: str, kind: str) -> str:
    own = [each for each in sense.translations if each.language == language]
    if kind == "source":
        return join_cell(dict.fromkeys(each.source for each in own))
    return join_cell(each.text for each in own if each.status == kind)


def _row(
    entry: Entry, sense: Sense, examples: list[Example], terms: list[TermColumn], fields: list[str]
) -> list[Cell]:
    link = next((each for each in sense.links if each.kind == "equivalent"), None)
    return [
        entry.id,
        entry.headword,
        entry.pos,
        entry.type,
        entry.subtype,
        entry.status,
        sum(each.count for each in entry.frequencies) if entry.frequencies else None,
        sense.definition,
        join_cell(example.text for example in examples),
        join_cell(variant.form for variant in entry.variants),
        sense.domain,
        sense.register,
        sense.polarity,
        join_cell(sense.paraphrases),
        frame_text(sense.frame),
        link.synset if link else "",
        link.ili if link else "",
        entry.note,
        sense.id if entry.senses else "",
        fingerprint(entry),
        *(_terms(sense, *column) for column in terms),
        *(sense.fields.get(name) or entry.fields.get(name, "") for name in fields),
    ]

"""TBX-Basic: version 3 (ISO 30042:2019), and the version 2 that translators' tools read.

A sense is a concept, and its terms are grouped by language.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lexicon.entries.reading import frequency_text, senses_with_examples
from lexicon.entries.shape import Entry, Example, Sense, TermStatus, Translation
from lexicon.entries.typology import PARTS_OF_SPEECH, universal_pos
from lexicon.formats.markup import DECLARATION, XML_LANG, Xml, filled, opening, tag, text_of
from lexicon.formats.reading import Contents
from lexicon.formats.writing import Lexicon
from workspace.wording import gettext as _
from workspace.xml import Element, iter_xml, local_name

FREQUENCY_NOTE = "Frequency in "
_BASIC_POS = {"PROPN": "noun"} | {t: PARTS_OF_SPEECH[t] for t in ("NOUN", "VERB", "ADJ", "ADV")}
_TERM_ORDER = ["preferred", "admitted", "deprecated"]
_TERM_SECTIONS = ("termSec", "tig", "ntig")
_LANGUAGE_SECTIONS = ("langSec", "langSet")


class _Names(NamedTuple):
    root: str
    header: str
    concept: str
    language: str
    term: str


def write_v3(lexicon: Lexicon) -> Iterator[str]:
    root = {"xmlns": "urn:iso:std:iso:30042:ed-2", "type": "TBX-Basic", "style": "dca"}
    yield DECLARATION
    names = _Names("tbx", "tbxHeader", "conceptEntry", "langSec", "termSec")
    yield from _write(lexicon, names, root)


def write_v2(lexicon: Lexicon) -> Iterator[str]:
    yield DECLARATION + '<!DOCTYPE martif SYSTEM "TBXBasiccoreStructV02.dtd">\n'
    names = _Names("martif", "martifHeader", "termEntry", "langSet", "tig")
    yield from _write(lexicon, names, {"type": "TBX-Basic"})


def _write(lexicon: Lexicon, names: _Names, root: dict[str, str]) -> Iterator[str]:
    header = lexicon.header
    facts = [lexicon.licence, ", ".join(header.authors), f"{header.release} {header.date}".strip()]
    description = tag(
        "fileDesc",
        {},
        tag("titleStmt", {}, tag("title", {}, lexicon.title)),
        tag("sourceDesc", {}, [filled("p", {}, fact) for fact in facts]),
    )
    yield opening(names.root, root | {"xml:lang": lexicon.language}) + "\n"
    yield tag(names.header, {}, description) + "\n<text><body>\n"
    for entry in lexicon.entries():
        for sense, examples in senses_with_examples(entry):
            yield _concept(entry, sense, examples, lexicon.language, names) + "\n"
    yield f"</body></text>\n</{names.root}>\n"


def _term_note(kind: str, value: str) -> Xml:
    return filled("termNote", {"type": kind}, value)


def _source(source: str) -> Xml:
    return filled("admin", {"type": "source"}, source)


def _concept(entry: Entry, sense: Sense, examples: list[Example], main: str, names: _Names) -> Xml:
    contexts = [
        tag("descripGrp", {}, tag("descrip", {"type": "context"}, each.text), _source(each.source))
        for each in examples
    ]
    status = "deprecated" if entry.status == "rejected" else "preferred"
    headword = tag(
        names.term,
        {"id": f"{entry.id}.{sense.id}"},
        tag("term", {}, entry.headword),
        _term_note("partOfSpeech", entry.pos and _BASIC_POS.get(entry.pos, "other")),
        _term_note("termType", "phrase"),
        _term_note("administrativeStatus", f"{status}Term-admn-sts"),
        contexts,
        filled("note", {}, entry.frequencies and FREQUENCY_NOTE + frequency_text(entry)),
    )
    terms = {main: [headword]}
    for each in sorted(sense.translations, key=lambda each: _TERM_ORDER.index(each.status)):
        standing = _term_note("administrativeStatus", f"{each.status}Term-admn-sts")
        term = tag(names.term, {}, tag("term", {}, each.text), standing, _source(each.source))
        terms.setdefault(each.language, []).append(term)
    return tag(
        names.concept,
        {"id": sense.id},
        filled("descrip", {"type": "subjectField"}, sense.domain),
        filled("descrip", {"type": "definition"}, sense.definition),
        filled("note", {}, entry.note),
        [tag(names.language, {"xml:lang": code}, group) for code, group in terms.items()],
    )


def read(path: Path, contents: Contents) -> None:
    lacking: list[int | None] = []
    languages: dict[str, None] = {}
    for concept in iter_xml(path, contents.name, ["conceptEntry", "termEntry"]):
        sections = [
            (section.get(XML_LANG) or section.get("lang", ""), section)
            for section in concept
            if local_name(section) in _LANGUAGE_SECTIONS
        ]
        languages |= dict.fromkeys(language for language, _ in sections)
        if not contents.header.language:
            stated = concept.getroottree().getroot().get(XML_LANG, "")
            contents.choose_language(sorted(languages, key=lambda language: language != stated))
        if not _read_concept(concept, sections, contents):
            lacking.append(concept.sourceline)
    contents.choose_language(list(languages))
    if lacking:
        contents.notes.append(
            _(
                "Concepts with no term in {language} are left out: {count:,}, the first on line "
                "{lacking}.",
                language=contents.header.language,
                count=len(lacking),
                lacking=lacking[0],
            )
        )


def _typed(scope: Element, kind: str) -> list[Element]:
    """A data category at this level, in either style: <descrip type="x"> or <basic:x>."""
    found = []
    for child in scope:
        name = local_name(child)
        if name == "descripGrp" and kind == "source":
            continue  # the source of a definition or context, not of this level
        if name.endswith("Grp") and name != "transacGrp":
            found += _typed(child, kind)
        elif child.get("type", name) == kind:
            found.append(child)
    return found


def _first(kind: str, *scopes: Element) -> str:
    return next((text_of(found) for scope in scopes for found in _typed(scope, kind)), "")


def _status(term: Element) -> TermStatus:
    written = (
        _first("administrativeStatus", term) or _first("normativeAuthorization", term)
    ).lower()
    if written.startswith(("deprecated", "superseded", "notrecommended", "obsolete", "forbidden")):
        return "deprecated"
    return "admitted" if written.startswith("admitted") else "preferred"


def _context(context: Element) -> Example:
    group = context.getparent()
    grouped = group is not None and local_name(group) == "descripGrp"
    source = _first("source", group) if group is not None and grouped else ""
    return Example(text=text_of(context), source=source, sense="0")


def _read_concept(
    concept: Element, sections: list[tuple[str, Element]], contents: Contents
) -> bool:
    terms = [
        (language, section, term)
        for language, section in sections
        for term in section
        if local_name(term) in _TERM_SECTIONS and text_of(term.find(".//{*}term"))
    ]
    own = [(section, term) for language, section, term in terms if contents.is_main(language)]
    if not own:
        return False
    section, head = min(own, key=lambda each: _TERM_ORDER.index(_status(each[1])))
    sense = Sense(
        id=concept.get("id", ""),
        definition=_first("definition", section, concept, head),
        domain=_first("subjectField", concept, section),
        translations=[
            Translation(
                language=language,
                text=text_of(term.find(".//{*}term")),
                status=_status(term),
                source=_first("source", term),
            )
            for language, _, term in terms
            if term is not head
        ],
        fields={
            kind: value
            for kind in ("customerSubset", "projectSubset", "geographicalUsage", "source")
            if (value := _first(kind, head, concept))
        },
    )
    notes = (text_of(note) for scope in (concept, section, head) for note in _typed(scope, "note"))
    entry = Entry(
        headword=text_of(head.find(".//{*}term")),
        # A concept whose best term is deprecated must not pass for an approved entry.
        status="rejected" if _status(head) == "deprecated" else "approved",
        pos=universal_pos(_first("partOfSpeech", head)),
        senses=[sense],
        examples=[_context(context) for context in _typed(head, "context")],
        note="\n".join(note for note in notes if not note.startswith(FREQUENCY_NOTE)),
    )
    entry_id, _dot, sense_id = head.get("id", "").partition(".")
    contents.add(entry, entry_id if sense_id == sense.id != "" else "", concept.sourceline)
    return True

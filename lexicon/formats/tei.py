"""TEI Lex-0, in the subset that versions 0.9.4 and 0.9.5 both accept."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexicon.entries.reading import (
    frame_of,
    frame_text,
    frequency_text,
    located,
    pieces,
    senses_with_examples,
)
from lexicon.entries.shape import (
    POLARITIES,
    STATUSES,
    Component,
    Entry,
    Example,
    Link,
    Relation,
    RelationType,
    Sense,
    Translation,
    Variant,
)
from lexicon.entries.typology import PARTS_OF_SPEECH, universal_pos
from lexicon.formats.markup import (
    DECLARATION,
    XML_ID,
    XML_LANG,
    Xml,
    example_of,
    filled,
    joined,
    marked,
    tag,
    text_of,
)
from lexicon.formats.reading import Contents
from lexicon.formats.writing import Lexicon
from workspace.wording import gettext as _
from workspace.xml import Element, iter_xml

CROSS_REFERENCES: dict[RelationType, str] = {
    "synonym": "synonymy",
    "antonym": "antonymy",
    "broader": "hypernymy",
    "narrower": "hyponymy",
    "variant": "related",
    "related": "related",
}
_RELATIONS = {kind: relation for relation, kind in CROSS_REFERENCES.items()}


def write(lexicon: Lexicon) -> Iterator[str]:
    yield DECLARATION + '<TEI xmlns="http://www.tei-c.org/ns/1.0" type="lex-0">\n'
    yield _header(lexicon) + "\n<text><body>\n"
    empty = True
    for entry in lexicon.entries():
        empty = False
        yield _entry(entry, lexicon) + "\n"
    yield "<p/>" * empty + "</body></text>\n</TEI>\n"


def _header(lexicon: Lexicon) -> Xml:
    header = lexicon.header
    title = tag("title", {}, lexicon.title)
    licence = tag("licence", {"target": lexicon.licence_url}, lexicon.licence)
    description = tag(
        "fileDesc",
        {},
        tag("titleStmt", {}, title, [tag("author", {}, author) for author in header.authors]),
        filled("editionStmt", {}, filled("edition", {}, header.release)),
        tag(
            "publicationStmt",
            {},
            tag("publisher", {}, ", ".join(header.authors) or lexicon.title),
            filled("date", {"when": header.date}, header.date),
            tag("availability", {}, licence),
        ),
    )
    language = tag("language", {"ident": lexicon.language, "role": "objectLanguage"})
    return tag("teiHeader", {}, description, tag("profileDesc", {}, tag("langUsage", {}, language)))


def _orth(entry: Entry) -> Xml:
    spans = located(entry.headword, (component.form for component in entry.components))
    components = iter(entry.components)

    def word(text: str) -> Xml:
        return tag("seg", {"type": "slot" if next(components).slot else "component"}, text)

    cut = pieces(entry.headword, spans)
    return tag("orth", {}, [word(text) if inside else text for text, inside in cut])


def _usage(kind: str, text: str) -> Xml:
    return filled("usg", {"type": kind}, text)


def _fields(fields: dict[str, str]) -> Xml:
    return joined(tag("note", {"type": "field", "n": name}, text) for name, text in fields.items())


def _entry(entry: Entry, lexicon: Lexicon) -> Xml:
    pos = PARTS_OF_SPEECH.get(entry.pos, entry.pos)
    grammar = [
        filled("gram", {"type": "pos", "norm": entry.pos * (entry.pos in PARTS_OF_SPEECH)}, pos),
        filled("gram", {"type": "mwe"}, entry.type),
        filled("gram", {"type": "mwe", "subtype": "subtype"}, entry.subtype),
    ]
    references = [
        tag(
            "xr",
            {"type": CROSS_REFERENCES[relation.type], "subtype": relation.type},
            tag("ref", {"type": "entry", "target": f"#{relation.target}"}, headword),
        )
        for relation, headword in lexicon.relations(entry)
    ]
    return tag(
        "entry",
        {"xml:id": entry.id, "xml:lang": lexicon.language, "type": "mainEntry"},
        tag("form", {"type": "lemma"}, _orth(entry)),
        [tag("form", {"type": "variant"}, tag("orth", {}, each.form)) for each in entry.variants],
        filled("gramGrp", {}, grammar),
        _usage("frequency", frequency_text(entry)),
        [_sense(sense, examples) for sense, examples in senses_with_examples(entry)],
        references,
        filled("note", {}, entry.note),
        filled("note", {"type": "status"}, entry.status * (entry.status != "approved")),
        _fields(entry.fields),
    )


def _cited(source: str) -> Xml:
    return filled("bibl", {}, filled("title", {}, source))


def _sense(sense: Sense, examples: list[Example]) -> Xml:
    translations = [
        tag(
            "cit",
            {"type": "translationEquivalent", "xml:lang": each.language},
            tag("form", {}, tag("orth", {}, each.text)),
            _usage("normativity", each.status),
            _cited(each.source),
        )
        for each in sense.translations
    ]
    quotes = [
        tag(
            "cit",
            {"type": "example"},
            tag("quote", {}, marked(each.text, each.spans, "ref", {"type": "oRef"})),
            _cited(each.source),
        )
        for each in examples
    ]
    links = [
        tag("note", {"type": "synset", "subtype": link.kind, "n": link.ili}, link.synset)
        for link in sense.links
    ]
    return tag(
        "sense",
        {"xml:id": sense.id},
        filled("gramGrp", {}, filled("gram", {"type": "valency"}, frame_text(sense.frame))),
        _usage("domain", sense.domain),
        _usage("socioCultural", sense.register),
        _usage("attitude", sense.polarity),
        filled("def", {}, sense.definition),
        [tag("note", {"type": "paraphrase"}, text) for text in sense.paraphrases],
        translations,
        quotes,
        links,
        _fields(sense.fields),
    )


def read(path: Path, contents: Contents) -> None:
    languages: dict[str, None] = {}
    left_out = 0
    for element in iter_xml(path, contents.name, ["entry"]):
        language = _language_of(element)
        languages[language] = None
        if not contents.header.language:
            contents.choose_language([language])
        lemma = element.find("{*}form[@type='lemma']//{*}orth")
        orth = element.find("{*}form//{*}orth") if lemma is None else lemma
        if orth is None or not text_of(orth) or (language and not contents.is_main(language)):
            left_out += 1
        else:
            contents.add(_read_entry(element, orth), element.get(XML_ID, ""), element.sourceline)
    contents.choose_language(list(languages))
    if left_out:
        contents.notes.append(
            _(
                "Entries in another language or with no written form are left out: {left_out:,}.",
                left_out=left_out,
            )
        )


def _language_of(element: Element) -> str:
    return next(filter(None, (e.get(XML_LANG) for e in (element, *element.iterancestors()))), "")


def _text(scope: Element, path: str) -> str:
    return text_of(scope.find("{*}" + path.replace("/", "/{*}")))


def _one_of(value: str, choices: Any, default: str) -> Any:
    return value if value in choices else default


def _read_fields(scope: Element) -> dict[str, str]:
    return {note.get("n", ""): text_of(note) for note in scope.iterfind("{*}note[@type='field']")}


def _read_entry(element: Element, orth: Element) -> Entry:
    grams = {
        (gram.get("type"), gram.get("subtype")): gram.get("norm")
        or text_of(gram)
        or gram.get("value")
        for path in ("{*}form/{*}gramGrp/{*}gram", "{*}gramGrp/{*}gram")
        for gram in element.iterfind(path)
    }
    senses = [
        sense
        for sense in element.iter("{*}sense")
        if next(sense.iterancestors("{*}entry")) is element
    ]
    words = orth.findall("{*}seg")
    slotted = any(word.get("type") == "slot" for word in words)
    return Entry(
        headword=text_of(orth),
        status=_one_of(_text(element, "note[@type='status']"), STATUSES, "approved"),
        pos=universal_pos(grams.get(("pos", None)) or ""),
        type=grams.get(("mwe", None)) or "",
        subtype=grams.get(("mwe", "subtype")) or "",
        components=[Component(form=text_of(w), slot=w.get("type") == "slot") for w in words]
        * slotted,
        variants=[
            Variant(form=text_of(other))
            for other in element.iterfind("{*}form//{*}orth")
            if other is not orth
        ],
        senses=[_read_sense(sense) for sense in senses],
        examples=[
            example
            for position, scope in [("", element), *enumerate(senses)]
            for example in _read_examples(scope, str(position))
        ],
        relations=[
            Relation(
                type=_one_of(
                    xr.get("subtype", ""),
                    CROSS_REFERENCES,
                    _RELATIONS.get(xr.get("type", ""), "related"),
                ),
                target=ref.get("target", "").removeprefix("#"),
            )
            for scope in (element, *senses)
            for xr in scope.iterfind("{*}xr")
            for ref in xr.iterfind("{*}ref")
        ],
        note="\n".join(text_of(n) for n in element.iterfind("{*}note") if not n.get("type")),
        fields=_read_fields(element),
    )


def _read_examples(scope: Element, sense: str) -> Iterator[Example]:
    for cit in scope.iterfind("{*}cit[@type='example']"):
        for quote in cit.iterfind("{*}quote"):
            example = example_of(quote, quote.findall("{*}ref"), _text(cit, "bibl"))
            example.sense = sense
            yield example


def _read_sense(sense: Element) -> Sense:
    return Sense(
        id=sense.get(XML_ID, ""),
        definition="; ".join(map(text_of, sense.iterfind("{*}def"))),
        domain=_text(sense, "usg[@type='domain']"),
        register=_text(sense, "usg[@type='socioCultural']"),
        polarity=_one_of(_text(sense, "usg[@type='attitude']"), POLARITIES, ""),
        paraphrases=[text_of(note) for note in sense.iterfind("{*}note[@type='paraphrase']")],
        frame=frame_of(_text(sense, "gramGrp/gram[@type='valency']")),
        translations=[
            Translation(
                language=_language_of(orth) or "und",
                text=text_of(orth),
                status=_one_of(
                    _text(cit, "usg[@type='normativity']"), ("admitted", "deprecated"), "preferred"
                ),
                source=_text(cit, "bibl"),
            )
            for cit in sense.iterfind("{*}cit[@type='translationEquivalent']")
            for orth in cit.findall("{*}form/{*}orth") or cit.findall("{*}quote")
        ],
        links=[
            Link(
                synset=text_of(note),
                ili=note.get("n", ""),
                kind=_one_of(note.get("subtype", ""), ("broader", "narrower"), "equivalent"),
            )
            for note in sense.iterfind("{*}note[@type='synset']")
        ],
        fields=_read_fields(sense),
    )

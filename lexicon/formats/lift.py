"""LIFT 0.13, with the names that FieldWorks gives to traits and relations."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexicon.entries.reading import frame_of, frame_text, frequency_text, senses_with_examples
from lexicon.entries.shape import (
    POLARITIES,
    STATUSES,
    Entry,
    Example,
    Relation,
    RelationType,
    Sense,
    Translation,
    Variant,
)
from lexicon.entries.typology import PARTS_OF_SPEECH, universal_pos
from lexicon.formats.markup import DECLARATION, Xml, example_of, filled, marked, tag, text_of
from lexicon.formats.reading import Contents
from lexicon.formats.writing import Lexicon
from workspace.wording import gettext as _
from workspace.xml import Element, iter_xml

RELATION_NAMES: dict[RelationType, str] = {
    "synonym": "Synonyms",
    "antonym": "Antonym",
    "broader": "Generic",
    "narrower": "Specific",
    "variant": "Variant",
    "related": "Compare",
}
_RELATIONS = {
    spelling.lower(): relation
    for relation, name in RELATION_NAMES.items()
    for spelling in (relation, name)
}
# Fields that hold parts of an entry, not project fields.
_OWN = "phrasewright-"


def write(lexicon: Lexicon) -> Iterator[str]:
    header = lexicon.header
    facts = [lexicon.title, header.release, ", ".join(header.authors), lexicon.licence]
    description = _multitext("description", {}, "; ".join(filter(None, facts)), lexicon.language)
    yield DECLARATION + '<lift version="0.13" producer="Phrasewright">\n'
    yield tag("header", {}, description) + "\n"
    for entry in lexicon.entries():
        yield _entry(entry, lexicon) + "\n"
    yield "</lift>\n"


def _multitext(name: str, attributes: dict[str, str], text: str, language: str) -> Xml:
    return filled(name, attributes, filled("form", {"lang": language}, filled("text", {}, text)))


def _traits(traits: dict[str, str]) -> list[Xml]:
    return [tag("trait", {"name": name, "value": value}) for name, value in traits.items() if value]


def _fields(fields: dict[str, str], language: str) -> list[Xml]:
    return [_multitext("field", {"type": name}, text, language) for name, text in fields.items()]


def _entry(entry: Entry, lexicon: Lexicon) -> Xml:
    language = lexicon.language
    lemmas = (f"[{c.form}]" if c.slot else c.lemma or c.form for c in entry.components)
    own = {f"{_OWN}components": " + ".join(lemmas), f"{_OWN}frequency": frequency_text(entry)}
    traits = {
        "morph-type": "phrase",
        "mwe-type": entry.type,
        "mwe-subtype": entry.subtype,
        "entry-status": entry.status * (entry.status != "approved"),
    }
    return tag(
        "entry",
        {"id": entry.id},
        _multitext("lexical-unit", {}, entry.headword, language),
        _traits(traits),
        [_multitext("variant", {}, variant.form, language) for variant in entry.variants],
        [
            _sense(entry, sense, examples, language)
            for sense, examples in senses_with_examples(entry)
        ],
        [
            tag("relation", {"type": RELATION_NAMES[relation.type], "ref": relation.target})
            for relation, _ in lexicon.relations(entry)
        ],
        _multitext("note", {}, entry.note, language),
        _fields(entry.fields | own, language),
    )


def _sense(entry: Entry, sense: Sense, examples: list[Example], language: str) -> Xml:
    pos = PARTS_OF_SPEECH.get(entry.pos, entry.pos).capitalize()
    glosses: dict[str, list[str]] = {}
    for translation in sense.translations:
        if translation.status != "deprecated":
            glosses.setdefault(translation.language, []).append(translation.text)
    own = {
        f"{_OWN}frame": frame_text(sense.frame),
        f"{_OWN}paraphrases": "; ".join(sense.paraphrases),
    }
    traits = {"domain-type": sense.domain, "usage-type": sense.register, "polarity": sense.polarity}
    highlight = {"class": "headword"}
    return tag(
        "sense",
        {"id": sense.id},
        pos and tag("grammatical-info", {"value": pos}),
        # FieldWorks holds one gloss in each language.
        [
            tag("gloss", {"lang": code}, tag("text", {}, "; ".join(g)))
            for code, g in glosses.items()
        ],
        _multitext("definition", {}, sense.definition, language),
        [
            _multitext(
                "example",
                {"source": e.source},
                marked(e.text, e.spans, "span", highlight),
                language,
            )
            for e in examples
        ],
        _traits(traits),
        _fields(sense.fields | own, language),
    )


def read(path: Path, contents: Contents) -> None:
    languages: dict[str, None] = {}
    left_out = 0
    for element in iter_xml(path, contents.name, ["entry"]):
        forms = element.findall("citation/form") + element.findall("lexical-unit/form")
        languages |= dict.fromkeys(form.get("lang", "") for form in forms)
        if not contents.header.language:
            contents.choose_language(list(languages))
        own = [form for form in forms if contents.is_main(form.get("lang", ""))]
        headword = next(filter(None, (text_of(form.find("text")) for form in own)), "")
        if headword and not element.get("dateDeleted"):
            source_id = element.get("id") or element.get("guid", "")
            contents.add(_read_entry(element, headword, contents), source_id, element.sourceline)
        else:
            left_out += 1
    contents.choose_language(list(languages))
    if left_out:
        contents.notes.append(
            _(
                "Entries that are deleted or have no form in {language} are left out: "
                "{left_out:,}.",
                language=contents.header.language,
                left_out=left_out,
            )
        )


def _form(scope: Element | None, contents: Contents) -> Element | None:
    """The text in the lexicon's language, else the first."""
    forms = [] if scope is None else scope.findall("form")
    forms.sort(key=lambda form: not contents.is_main(form.get("lang", "")))
    return forms[0].find("text") if forms else None


def _read_traits(scope: Element) -> dict[str, Any]:
    return {trait.get("name", ""): trait.get("value", "") for trait in scope.iterfind("trait")}


def _read_fields(scope: Element, contents: Contents) -> dict[str, str]:
    return {
        each.get("type", ""): text_of(_form(each, contents)) for each in scope.iterfind("field")
    }


def _project_fields(fields: dict[str, str]) -> dict[str, str]:
    return {name: text for name, text in fields.items() if not name.startswith(_OWN)}


def _read_entry(element: Element, headword: str, contents: Contents) -> Entry:
    traits = _read_traits(element)
    senses = list(element.iter("sense", "subsense"))
    grammar = element.find("sense/grammatical-info")
    examples = []
    for position, sense in enumerate(senses):
        for each in sense.iterfind("example"):
            if (text := _form(each, contents)) is not None:
                highlights = text.findall("span[@class='headword']")
                examples.append(example_of(text, highlights, each.get("source", "")))
                examples[-1].sense = str(position)
    notes = (note for scope in (element, *senses) for note in scope.iterfind("note"))
    return Entry(
        headword=headword,
        status=traits["entry-status"] if traits.get("entry-status") in STATUSES else "approved",
        pos="" if grammar is None else universal_pos(grammar.get("value", "")),
        type=traits.get("mwe-type", ""),
        subtype=traits.get("mwe-subtype", ""),
        variants=[Variant(form=text_of(_form(v, contents))) for v in element.iterfind("variant")],
        senses=[_read_sense(sense, contents) for sense in senses],
        examples=examples,
        relations=[
            Relation(
                type=_RELATIONS.get(relation.get("type", "").lower(), "related"),
                target=relation.get("ref", ""),
            )
            for relation in element.iter("relation")
        ],
        note="\n".join(text_of(_form(note, contents)) for note in notes),
        fields=_project_fields(_read_fields(element, contents)),
    )


def _read_sense(sense: Element, contents: Contents) -> Sense:
    traits, fields = _read_traits(sense), _read_fields(sense, contents)
    polarity: Any = traits.get("polarity")
    return Sense(
        id=sense.get("id", ""),
        definition=text_of(_form(sense.find("definition"), contents)),
        domain=traits.get("domain-type") or traits.get("semantic-domain-ddp4", ""),
        register=traits.get("usage-type", ""),
        polarity=polarity if polarity in POLARITIES else "",
        paraphrases=[text for text in fields.get(f"{_OWN}paraphrases", "").split("; ") if text],
        frame=frame_of(fields.get(f"{_OWN}frame", "")),
        translations=[
            Translation(language=gloss.get("lang", "und"), text=text)
            for gloss in sense.iterfind("gloss")
            for text in text_of(gloss.find("text")).split("; ")
        ],
        fields=_project_fields(fields),
    )

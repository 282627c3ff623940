"""OASIS DMLex 1.0, as JSON and as XML. Both are written from the JSON model."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from lexicon.entries.reading import other_forms, senses_with_examples, slot_spans
from lexicon.entries.shape import Entry, Example, Sense, encode
from lexicon.entries.validation import distinct
from lexicon.formats.markup import DECLARATION, Xml, marked, opening, tag
from lexicon.formats.writing import Lexicon

NAMESPACE = "http://docs.oasis-open.org/lexidma/ns/dmlex-1.0"
Object = dict[str, Any]


def write_json(lexicon: Lexicon) -> Iterator[bytes]:
    head = _present(
        title=lexicon.title, langCode=lexicon.language, translationLanguages=_languages(lexicon)
    )
    yield encode(head)[:-1]
    for name, objects in (("entries", _entries(lexicon)), ("relations", _relations(lexicon))):
        yield b',"%s":[' % name.encode()
        for number, each in enumerate(objects):
            yield (b",\n" if number else b"\n") + encode(each)
        yield b"\n]"
    yield b"}\n"


def write_xml(lexicon: Lexicon) -> Iterator[str]:
    root = {"xmlns": NAMESPACE, "title": lexicon.title, "langCode": lexicon.language}
    yield DECLARATION + opening("lexicographicResource", root) + "\n"
    for entry in _entries(lexicon):
        yield _entry_xml(entry) + "\n"
    for language in _languages(lexicon):
        yield tag("translationLanguage", {"langCode": language}) + "\n"
    for relation in _relations(lexicon):
        members = [tag("member", member) for member in relation["members"]]
        yield tag("relation", {"type": relation["type"]}, members) + "\n"
    yield "</lexicographicResource>\n"


def _present(**properties: Any) -> Object:
    return {name: value for name, value in properties.items() if value}


def _labels(*labels: str) -> list[str]:
    return distinct(filter(None, labels))


def _markers(spans: Iterable[tuple[int, int]]) -> list[Object]:
    return [{"startIndex": start, "endIndex": end} for start, end in spans]


def _languages(lexicon: Lexicon) -> list[str]:
    senses = (sense for entry in lexicon.entries() for sense in entry.senses)
    return sorted({each.language for sense in senses for each in sense.translations})


def _entries(lexicon: Lexicon) -> Iterator[Object]:
    # Entries come in alphabetical order, so homographs are neighbours.
    for _, group in groupby(lexicon.entries(), lambda entry: entry.headword):
        homographs = list(group)
        for number, entry in enumerate(homographs, 1):
            yield _entry(entry, str(number) if len(homographs) > 1 else "")


def _entry(entry: Entry, homograph: str) -> Object:
    return _present(
        id=entry.id,
        headword=entry.headword,
        homographNumber=homograph,
        placeholderMarkers=_markers(slot_spans(entry)),
        partsOfSpeech=_labels(entry.pos),
        labels=_labels(entry.type, entry.subtype, entry.status * (entry.status != "approved")),
        inflectedForms=[{"text": form} for form in other_forms(entry)],
        senses=[_sense(sense, examples) for sense, examples in senses_with_examples(entry)],
    )


def _sense(sense: Sense, examples: list[Example]) -> Object:
    definitions = [_present(text=sense.definition)] if sense.definition else []
    definitions += [{"text": text, "definitionType": "paraphrase"} for text in sense.paraphrases]
    return _present(
        id=sense.id,
        labels=_labels(sense.domain, sense.register, sense.polarity),
        definitions=distinct(definitions, lambda definition: definition["text"]),
        examples=[
            _present(text=e.text, headwordMarkers=_markers(e.spans), sourceElaboration=e.source)
            for e in distinct(examples, lambda example: example.text)
        ],
        headwordTranslations=[
            {"langCode": each.language, "text": each.text, "labels": [each.status]}
            for each in sense.translations
        ],
    )


def _relations(lexicon: Lexicon) -> Iterator[Object]:
    for entry in lexicon.entries():
        for relation, _ in lexicon.relations(entry):
            members = [{"ref": entry.id, "role": "entry"}]
            members.append({"ref": relation.target, "role": relation.type})
            yield {"type": relation.type, "members": members}


def _tags(name: str, values: Iterable[str]) -> list[Xml]:
    return [tag(name, {"tag": value}) for value in values]


def _marked(text: str, markers: Iterable[Object], name: str) -> Xml:
    return marked(text, [(each["startIndex"], each["endIndex"]) for each in markers], name, {})


def _entry_xml(entry: Object) -> Xml:
    slots = entry.get("placeholderMarkers", ())
    return tag(
        "entry",
        {"id": entry["id"], "homographNumber": entry.get("homographNumber")},
        tag("headword", {}, _marked(entry["headword"], slots, "placeholderMarker")),
        _tags("partOfSpeech", entry.get("partsOfSpeech", ())),
        _tags("label", entry.get("labels", ())),
        [_with_text("inflectedForm", form) for form in entry.get("inflectedForms", ())],
        [_sense_xml(sense) for sense in entry["senses"]],
    )


def _sense_xml(sense: Object) -> Xml:
    return tag(
        "sense",
        {"id": sense["id"]},
        _tags("label", sense.get("labels", ())),
        [
            _with_text(name, each)
            for name in ("definition", "example", "headwordTranslation")
            for each in sense.get(f"{name}s", ())
        ],
    )


def _with_text(name: str, source: Object) -> Xml:
    attributes = {
        key: source.get(key) for key in ("definitionType", "sourceElaboration", "langCode")
    }
    text = _marked(source["text"], source.get("headwordMarkers", ()), "headwordMarker")
    return tag(name, attributes, tag("text", {}, text), _tags("label", source.get("labels", ())))

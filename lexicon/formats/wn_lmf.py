"""WN-LMF 1.4. Files are read through the `wn` package."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexicon.entries.reading import frame_text, other_forms, senses_with_examples
from lexicon.entries.shape import Entry, Example, Link, Sense, Variant, derived_id
from lexicon.entries.typology import universal_pos
from lexicon.entries.validation import one_line
from lexicon.formats.markup import DECLARATION, Xml, escaped, filled, tag
from lexicon.formats.reading import Contents
from lexicon.formats.writing import Lexicon
from workspace.errors import InputError
from workspace.wording import gettext as _
from workspace.xml import iter_xml

DOCTYPE = (
    '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd">\n'
)
LETTERS = {
    "NOUN": "n",
    "PROPN": "n",
    "VERB": "v",
    "ADJ": "a",
    "ADV": "r",
    "ADP": "p",
    "CCONJ": "c",
    "SCONJ": "c",
    "": "u",
}


def write(lexicon: Lexicon) -> Iterator[str]:
    header = lexicon.header
    attributes = {
        "id": "pw" + derived_id("e", lexicon.title)[1:7],
        "label": lexicon.title,
        "language": lexicon.language,
        "email": "",
        "license": lexicon.licence_url or lexicon.licence,
        "version": header.release or "working",
        "dc:creator": ", ".join(header.authors),
    }
    yield DECLARATION + DOCTYPE
    yield '<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">\n<Lexicon'
    yield "".join(f' {name}="{escaped(value)}"' for name, value in attributes.items()) + ">\n"
    for entry in lexicon.entries():
        yield _entry(entry) + "\n"
    # Senses linked to one interlingual concept are synonyms, and share a synset.
    shared: set[str] = set()
    for entry in lexicon.entries():
        for sense, _examples in senses_with_examples(entry):
            if (ili := _ili(sense)) not in shared:
                shared.update(filter(None, [ili]))
                yield _synset(entry, sense) + "\n"
    yield "</Lexicon>\n</LexicalResource>\n"


def _equivalent(sense: Sense) -> Link:
    return next((link for link in sense.links if link.kind == "equivalent"), Link())


def _ili(sense: Sense) -> str:
    ili = _equivalent(sense).ili
    return ili if ili[:1] == "i" and ili[1:].isascii() and ili[1:].isdigit() else ""


def _synset_id(sense: Sense) -> str:
    return f"synset-{_ili(sense) or sense.id}"


def _entry(entry: Entry) -> Xml:
    senses = senses_with_examples(entry)
    return tag(
        "LexicalEntry",
        {"id": entry.id, "note": entry.note},
        tag(
            "Lemma",
            {"writtenForm": entry.headword, "partOfSpeech": LETTERS.get(entry.pos, "x")},
            filled("Tag", {"category": "mwe-type"}, entry.type),
            filled("Tag", {"category": "mwe-subtype"}, entry.subtype),
        ),
        [tag("Form", {"writtenForm": form}) for form in other_forms(entry)],
        [
            tag(
                "Sense",
                {
                    "id": sense.id,
                    "synset": _synset_id(sense),
                    "dc:subject": sense.domain,
                    # A shared synset has room for one definition only.
                    "dc:description": _ili(sense) and sense.definition,
                },
                [tag("Example", {"dc:source": each.source}, each.text) for each in examples],
                filled("Count", {}, str(sense.count or "")),
            )
            for sense, examples in senses
        ],
        [
            tag(
                "SyntacticBehaviour",
                {"subcategorizationFrame": frame_text(s.frame), "senses": s.id},
            )
            for s, _ in senses
            if s.frame
        ],
    )


def _synset(entry: Entry, sense: Sense) -> Xml:
    start = (
        f'<Synset id="{_synset_id(sense)}" ili="{_ili(sense)}" '
        f'partOfSpeech="{LETTERS.get(entry.pos, "x")}" '
        f'dc:identifier="{escaped(_equivalent(sense).synset)}">'
    )
    return Xml(f"{start}{filled('Definition', {}, sense.definition)}</Synset>")


def load_wordnets(path: Path, name: str) -> list[Any]:
    """The file's lexicons, as `wn.lmf` gives them."""
    import wn.lmf

    # wn reports no line for a fault and would expand entities, so the safe parser goes first.
    for _element in iter_xml(path, name, ["LexicalEntry", "Synset"]):
        pass
    try:
        lexicons = wn.lmf.load(path, progress_handler=None)["lexicons"]
    except wn.lmf.LMFError as error:
        cause = _(
            "this is not WN-LMF, which must be UTF-8 and begin with two fixed lines ({error})",
            error=error,
        )
        raise InputError(cause, name) from None
    except (AssertionError, KeyError, ValueError):
        raise InputError(
            _("this WN-LMF file lacks a required element or attribute"), name
        ) from None
    if whole := [lexicon for lexicon in lexicons if not lexicon.get("extends")]:
        return whole
    raise InputError(_("this file holds no wordnet, or only an extension of one"), name)


def definition_of(synset: Any) -> str:
    return next((one_line(each["text"]) for each in synset.get("definitions", ())), "")


def ili_of(synset: Any) -> str:
    """The synset's interlingual id; "in" only proposes a new one."""
    return "" if synset.get("ili") in (None, "in") else synset["ili"]


def read(path: Path, contents: Contents) -> None:
    wordnets = load_wordnets(path, contents.name)
    contents.choose_language([wordnet["language"] for wordnet in wordnets])
    for wordnet in wordnets:
        if contents.is_main(wordnet["language"]):
            synsets = {synset["id"]: synset for synset in wordnet.get("synsets", ())}
            name = f"{wordnet['id']}:{wordnet['version']}"
            for each in wordnet.get("entries", ()):
                contents.add(_read_entry(each, synsets, name), each["id"], None)
        else:
            contents.notes.append(
                _("“{label}” is in another language and is left out.", label=wordnet["label"])
            )


def _meta(element: Any, name: str) -> str:
    return (element.get("meta") or {}).get(name, "")


def _read_entry(source: Any, synsets: dict[str, Any], wordnet: str) -> Entry:
    lemma = source["lemma"]
    tags = {each["category"]: each["text"] for each in lemma.get("tags", ())}
    entry = Entry(
        headword=lemma["writtenForm"],
        pos=universal_pos(lemma["partOfSpeech"]),
        type=tags.get("mwe-type", ""),
        subtype=tags.get("mwe-subtype", ""),
        variants=[Variant(form=form["writtenForm"]) for form in source.get("forms", ())],
        note=_meta(source, "note"),
    )
    for position, sense in enumerate(source.get("senses", ())):
        synset = synsets.get(sense["synset"], {})
        link = Link(wordnet=wordnet, synset=sense["synset"], ili=ili_of(synset))
        if sense["synset"] in (f"synset-{link.ili}", f"synset-{sense['id']}"):
            link = Link(synset=_meta(synset, "identifier"), ili=link.ili)
        entry.senses.append(
            Sense(
                id=sense["id"],
                definition=_meta(sense, "description") or definition_of(synset),
                domain=_meta(sense, "subject"),
                links=[link] if link.synset or link.ili else [],
                count=sum(count["value"] for count in sense.get("counts", ())),
            )
        )
        entry.examples += [
            Example(text=one_line(each["text"]), source=_meta(each, "source"), sense=str(position))
            for each in sense.get("examples", ())
        ]
    return entry

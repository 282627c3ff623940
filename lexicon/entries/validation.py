"""The one check that an entry passes, whether it comes from the editor, the API or a file."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

import msgspec

from lexicon.entries.shape import (
    ENTRY_ID,
    LANGUAGE_TAG,
    SENSE_ID,
    STATUSES,
    Entry,
    Example,
    Sense,
    decode,
    encode,
    new_id,
)
from workspace.errors import InputError
from workspace.wording import gettext as _

T = TypeVar("T")

_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+")


def one_line(text: str) -> str:
    return unicodedata.normalize("NFC", _BLANKS.sub(" ", text).strip())


def distinct(values: Iterable[T], key: Callable[[T], Hashable] = encode) -> list[T]:
    """The first of each group of equal values, in their order."""
    firsts: dict[Hashable, T] = {}
    for value in values:
        firsts.setdefault(key(value), value)
    return list(firsts.values())


def statuses_named(names: Iterable[str]) -> list[str]:
    """The statuses in lists such as "approved,draft" or "all". With none named: approved."""
    named = [part.strip().lower().replace(" ", "_") for name in names for part in name.split(",")]
    for name in named:
        if name and name != "all" and name not in STATUSES:
            choices = ", ".join([*STATUSES, "all"])
            raise InputError(
                _("“{name}” is not a status. Choose from: {choices}.", name=name, choices=choices),
                field="status",
            )
    return [status for status in STATUSES if status in named or "all" in named] or ["approved"]


def explained(error: Exception) -> str:
    """A complaint of msgspec's, with the place first."""
    cause, _at, place = str(error).partition(" - at `$")
    place = place.strip(".`")
    return f"{place}: {cause}" if place else cause


def converted(data: Any, shape: type[T], *, from_text: bool = False) -> T:
    """Plain data as one of the document's shapes. `from_text` reads "3" as 3, for forms."""
    try:
        return msgspec.convert(data, shape, strict=not from_text)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(explained(error)) from None


def cleaned(entry: Entry) -> Entry:
    """A tidy copy of the entry, with ids and without blank or repeated parts."""
    try:
        entry = decode(_without_nul(encode(entry)))
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(explained(error)) from None
    entry.headword = one_line(entry.headword)
    if not entry.headword:
        raise InputError(_("An entry needs a headword."), field="headword")
    entry.id = entry.id or new_id("e")
    for entry_id in (entry.id, *entry.merged_ids, *(each.target for each in entry.relations)):
        if not ENTRY_ID.fullmatch(entry_id):
            raise InputError(
                _(
                    "“{entry_id}” is not an entry's id: e and 12 hexadecimal digits.",
                    entry_id=entry_id,
                )
            )
    entry.pos, entry.type, entry.subtype = map(one_line, (entry.pos, entry.type, entry.subtype))
    entry.key = one_line(entry.key)
    entry.aliases = distinct(a for a in map(one_line, entry.aliases) if a and a != entry.key)
    entry.fields = _filled(entry.fields)
    entry.components = [component for component in entry.components if component.form.strip()]
    entry.variants = distinct((v for v in entry.variants if v.form.strip()), lambda v: v.form)
    entry.relations = distinct(each for each in entry.relations if each.target != entry.id)
    for sense in entry.senses:
        _clean_sense(sense)
    sense_ids = {sense.id for sense in entry.senses}
    if len(sense_ids) < len(entry.senses):
        raise InputError(_("Two senses have the same id."), field="senses")
    entry.examples = _clean_examples(entry.examples, sense_ids)
    picked = {example.text for example in entry.examples}
    suggested = _clean_examples(entry.suggested_examples, sense_ids)
    entry.suggested_examples = [example for example in suggested if example.text not in picked]
    return entry


def _without_nul(json: bytes) -> bytes:
    """Neither HTML nor Postgres can hold a NUL. A space in its place keeps the highlights right."""
    if b"\\u0000" not in json:
        return json
    return re.sub(rb"\\(?:u0000|.)", lambda escape: escape[0].replace(b"\\u0000", b" "), json)


def _filled(fields: dict[str, str]) -> dict[str, str]:
    named = ((one_line(name), value) for name, value in fields.items())
    return {name: value for name, value in named if name and value.strip()}


def _clean_sense(sense: Sense) -> None:
    sense.id = sense.id or new_id("s")
    if not SENSE_ID.fullmatch(sense.id):
        raise InputError(
            _("“{id}” is not a sense's id. Leave it empty for a new sense.", id=sense.id)
        )
    sense.definition = sense.definition.strip()
    sense.domain, sense.register = one_line(sense.domain), one_line(sense.register)
    sense.paraphrases = distinct(filter(None, map(one_line, sense.paraphrases)))
    sense.fields = _filled(sense.fields)
    sense.links = distinct(link for link in sense.links if link.synset or link.ili)
    sense.frame = [role for role in sense.frame if role.name or role.category or role.preposition]
    for translation in sense.translations:
        translation.text = one_line(translation.text)
        primary, dash, rest = translation.language.strip().replace("_", "-").partition("-")
        translation.language = primary.lower() + dash + rest
        if translation.text and not LANGUAGE_TAG.fullmatch(translation.language):
            raise InputError(
                _(
                    "The translation “{text}” needs a language code such as fr or pt-BR.",
                    text=translation.text,
                ),
                field="senses",
            )
    written = (translation for translation in sense.translations if translation.text)
    sense.translations = distinct(written, lambda each: (each.language, each.text))


def _clean_examples(examples: list[Example], sense_ids: set[str]) -> list[Example]:
    for example in examples:
        if example.sense not in sense_ids:
            example.sense = ""
        example.spans.sort()
        reached = 0
        for start, end in example.spans:
            if not reached <= start < end <= len(example.text):
                raise InputError(
                    _(
                        "The highlight [{start}, {end}] overlaps another or lies outside “{text}”.",
                        start=start,
                        end=end,
                        text=example.text,
                    ),
                    field="examples",
                )
            reached = end
    written = (example for example in examples if example.text.strip())
    return distinct(written, lambda example: (example.text, example.sense))

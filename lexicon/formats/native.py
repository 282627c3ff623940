"""Phrasewright's own JSON: the header, the entry documents, and the successors of merged ids."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec

from lexicon.entries.shape import Header, decode, encode
from lexicon.entries.validation import cleaned, explained
from lexicon.formats.reading import MAX_ENTRIES, Contents
from lexicon.formats.writing import Lexicon
from workspace import text
from workspace.errors import InputError
from workspace.wording import gettext as _

FORMAT = "phrasewright-lexicon"


class _File(Header, kw_only=True):
    format: Literal["phrasewright-lexicon"] = "phrasewright-lexicon"
    version: Literal[1] = 1
    entries: list[msgspec.Raw]
    successors: dict[str, str] = {}


def write(lexicon: Lexicon) -> Iterator[bytes]:
    head = {"format": FORMAT, "version": 1, **msgspec.structs.asdict(lexicon.header)}
    yield encode(head)[:-1] + b',"entries":['
    successors: dict[str, str] = {}
    for number, entry in enumerate(lexicon.entries()):
        yield (b",\n" if number else b"\n") + encode(entry)
        successors.update(dict.fromkeys(entry.merged_ids, entry.id))
    yield b'\n],"successors":' + encode(successors) + b"}\n"


def read(path: Path, contents: Contents) -> None:
    file = _parse(text.decode(path.read_bytes(), contents.name).encode(), contents.name)
    if len(file.entries) > MAX_ENTRIES:
        raise InputError(_("a file may hold {most:,} entries", most=MAX_ENTRIES), contents.name)
    contents.choose_language([file.language])
    described = {name: getattr(file, name) for name in Header.__struct_fields__}
    contents.header = msgspec.structs.replace(
        Header(**described), language=contents.header.language
    )
    contents.states_status = contents.lossless = True
    seen: set[str] = set()
    for number, raw in enumerate(file.entries, 1):
        try:
            entry = cleaned(decode(raw))
        except (msgspec.DecodeError, InputError) as error:
            raise InputError(
                _("entry {number}: {error}", number=number, error=explained(error)), contents.name
            ) from None
        for used in (entry.id, *(sense.id for sense in entry.senses)):
            if used in seen:
                raise InputError(
                    _("entry {number}: the id {used} is used twice", number=number, used=used),
                    contents.name,
                )
            seen.add(used)
        contents.entries.append(entry)


def _parse(data: bytes, name: str) -> _File:
    try:
        return msgspec.json.decode(data, type=_File)
    except msgspec.ValidationError as error:
        cause = _("this is not a lexicon in Phrasewright's JSON ({error})", error=explained(error))
        raise InputError(cause, name) from None
    except (msgspec.DecodeError, RecursionError) as error:
        cause, _at, offset = str(error).partition(" (byte ")
        line = data.count(b"\n", 0, int(offset[:-1])) + 1 if offset else None
        raise InputError(cause, name, line) from None

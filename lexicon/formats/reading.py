"""Recognising a lexicon file, and gathering what a reader finds in it."""

import gzip
import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from acquisition.languages import UNDETERMINED, get_language
from lexicon.entries.reading import is_blank
from lexicon.entries.shape import (
    ENTRY_ID,
    MAX_NAME,
    SENSE_ID,
    Entry,
    Header,
    Relation,
    Source,
    derived_id,
)
from lexicon.entries.validation import cleaned, one_line
from lexicon.formats import FORMATS, loaded
from workspace.errors import InputError
from workspace.wording import gettext as _

MAX_FILE_BYTES = 512 * 2**20
MAX_ENTRIES = 1_000_000
_ROOTS = {"tbx": "tbx", "martif": "tbx", "TEI": "tei", "lift": "lift", "LexicalResource": "wn-lmf"}


@dataclass
class Contents:
    """A file's entries. `name` is the file's and `source` is what its ids are remembered under."""

    name: str
    source: str
    header: Header
    entries: list[Entry] = field(default_factory=list)
    states_status: bool = False
    lossless: bool = False
    notes: list[str] = field(default_factory=list)
    fingerprints: dict[str, str] = field(default_factory=dict)  # by id, in our own tables
    _read: dict[str, tuple[Entry, int | None]] = field(default_factory=dict)
    _ids: dict[str, str] = field(default_factory=dict)

    def is_main(self, language: str) -> bool:
        """Whether a language tag of the file's is the lexicon's language, in any region."""
        return _base(language) == _base(self.header.language)

    def choose_language(self, languages: list[str]) -> None:
        """Take the file's first language if none was asked for; else the file must have it."""
        languages = [each for each in languages if each and each != UNDETERMINED]
        if not self.header.language:
            self.header.language = languages[0] if languages else ""
        elif languages and not any(map(self.is_main, languages)):
            raise InputError(
                _(
                    "this file's entries are in {names}, and the lexicon is in {language}",
                    names=", ".join(dict.fromkeys(languages)),
                    language=self.header.language,
                ),
                self.name,
            )

    def add(self, entry: Entry, source_id: str, line: int | None) -> None:
        """Keep an entry, whose relations name ids of the file. A repeat adds its senses."""
        entry.headword = one_line(entry.headword)
        if ENTRY_ID.fullmatch(source_id):
            entry.id = source_id
        else:
            entry.id = derived_id("e", self.source, source_id or (entry.headword, entry.pos))
            entry.sources = [Source(name=self.source, id=source_id)]
        first, first_line = self._read.setdefault(entry.id, (entry, line))
        if first.headword != entry.headword:
            raise InputError(
                _(
                    "“{headword}” has the id {source_id}, which “{other}” has on line "
                    "{first_line}: give each entry its own id, or none",
                    headword=entry.headword,
                    source_id=source_id,
                    other=first.headword,
                    first_line=first_line,
                ),
                self.name,
                line,
            )
        if len(self._read) > MAX_ENTRIES:
            raise InputError(_("a file may hold {most:,} entries", most=MAX_ENTRIES), self.name)
        self._ids[source_id] = entry.id
        self._name_senses(entry, first)
        if first is not entry:
            first.senses += entry.senses
            first.examples += entry.examples
            first.variants += entry.variants
            first.relations += entry.relations
            first.note = first.note or entry.note

    def _name_senses(self, entry: Entry, first: Entry) -> None:
        """Readers give senses the file's ids, and examples the position of their sense."""
        earlier = [] if first is entry else first.senses
        taken = {sense.id for sense in earlier}
        for position, sense in enumerate(entry.senses, len(earlier)):
            if sense.id:
                self._ids.setdefault(sense.id, entry.id)
            if not SENSE_ID.fullmatch(sense.id):
                sense.source_id = sense.id
                sense.id = derived_id("s", entry.id, sense.id or position)
            if sense.id in taken:
                sense.id = derived_id("s", entry.id, sense.id, position)
            taken.add(sense.id)
        for example in entry.examples:
            example.sense = example.sense and entry.senses[int(example.sense)].id

    def finish(self) -> None:
        for entry, line in self._read.values():
            _lift_shared_fields(entry)
            if all(map(is_blank, entry.senses)):
                entry.senses = []
            entry.relations = [
                Relation(type=relation.type, target=self._ids[relation.target])
                for relation in entry.relations
                if relation.target and relation.target in self._ids
            ]
            try:
                self.entries.append(cleaned(entry))
            except InputError as error:
                raise InputError(error.cause, self.name, line) from None
        self._read.clear()
        if not self.entries and not self.lossless:
            raise InputError(_("there are no entries in this file"), self.name)


def read_lexicon(
    path: Path, *, name: str = "", language: str | None = None, source: str = ""
) -> Contents:
    """The entries of a file in any format that can be imported, whatever it is called."""
    name = name or path.name
    header = Header(language=get_language(language).code if language else "")
    contents = Contents(name, one_line(source or Path(name).stem)[:MAX_NAME], header)
    with unpacked(path, name) as plain:
        loaded(FORMATS[_recognise(plain, name)].reader)(plain, contents)
    contents.finish()
    return contents


@contextmanager
def unpacked(path: Path, name: str) -> Iterator[Path]:
    """The file, or what it holds if it is gzipped, as wordnets usually are."""
    with path.open("rb") as stream, tempfile.TemporaryDirectory() as scratch:
        if stream.peek(2).startswith(b"\x1f\x8b"):
            path = Path(scratch, "unpacked")
            try:
                path.write_bytes(gzip.GzipFile(fileobj=stream).read(MAX_FILE_BYTES + 1))
            except (OSError, EOFError, zlib.error) as error:
                raise InputError(
                    _("this gzip file is damaged ({error})", error=error), name
                ) from None
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(
                _("a lexicon file may be {most} MB long", most=MAX_FILE_BYTES // 2**20), name
            )
        yield path


def _lift_shared_fields(entry: Entry) -> None:
    """A field that all the senses have alike belongs to the entry."""
    for name, value in list(entry.senses[0].fields.items()) if entry.senses else ():
        if name not in entry.fields and all(s.fields.get(name) == value for s in entry.senses):
            entry.fields[name] = value
            for sense in entry.senses:
                del sense.fields[name]


def _base(language: str) -> str:
    return re.split("[-_]", language.lower())[0]


def _recognise(path: Path, name: str) -> str:
    with path.open("rb") as stream:
        # Without its zero bytes and byte-order mark, the start of UTF-16 reads like UTF-8.
        start = stream.read(4096).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if re.match(rb'\{\s*["}]|\[\s*[\[{]', start) or name.lower().endswith(".json"):
        return "json"
    if not start.startswith(b"<"):
        return "csv"
    from workspace.xml import iter_xml, local_name

    first = next(iter_xml(path, name, ["*"]))
    root = local_name(first.getroottree().getroot())
    if root not in _ROOTS:
        raise InputError(
            _("<{root}> does not begin TBX, TEI Lex-0, LIFT or WN-LMF", root=root), name
        )
    return _ROOTS[root]

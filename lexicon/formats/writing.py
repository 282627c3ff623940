"""What every writer is given, and how its output is streamed."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from lexicon.entries.shape import Entry, Header, Relation
from lexicon.formats import format_named, loaded

CHUNK_BYTES = 1 << 16
NO_LICENCE = "All rights reserved"
LICENCE_URLS = {
    "CC BY 4.0": "https://creativecommons.org/licenses/by/4.0/",
    "CC BY-SA 4.0": "https://creativecommons.org/licenses/by-sa/4.0/",
    "CC BY-NC 4.0": "https://creativecommons.org/licenses/by-nc/4.0/",
    "CC BY-NC-SA 4.0": "https://creativecommons.org/licenses/by-nc-sa/4.0/",
    "CC0 1.0": "https://creativecommons.org/publicdomain/zero/1.0/",
    NO_LICENCE: "https://rightsstatements.org/vocab/InC/1.0/",
}


class Lexicon:
    """A header, and entries that can be gone through more than once without being held."""

    def __init__(self, header: Header, entries: Callable[[], Iterable[Entry]]) -> None:
        self.header = header
        self.entries = entries
        self.title = header.title or "Lexicon"
        self.language = header.language or "und"
        self.licence = header.licence or NO_LICENCE
        is_url = self.licence.startswith(("http://", "https://")) and " " not in self.licence
        self.licence_url = self.licence if is_url else LICENCE_URLS.get(self.licence, "")

    @cached_property
    def _related(self) -> dict[str, tuple[str, str]]:
        """The present id and the headword of each entry that a relation points to."""
        wanted = {relation.target for entry in self.entries() for relation in entry.relations}
        return {
            known_as: (entry.id, entry.headword)
            for entry in (self.entries() if wanted else ())
            for known_as in (entry.id, *entry.merged_ids)
            if known_as in wanted
        }

    def relations(self, entry: Entry) -> Iterator[tuple[Relation, str]]:
        """The entry's relations that stay inside this export, each with its target's headword."""
        for relation in entry.relations:
            target, headword = self._related.get(relation.target, (entry.id, ""))
            if target != entry.id:
                yield Relation(type=relation.type, target=target), headword


def write(lexicon: Lexicon, format_name: str) -> Iterator[bytes]:
    """The lexicon in a format, in chunks of about the same size."""
    return _chunked(loaded(format_named(format_name).writer)(lexicon))


def _chunked(pieces: Iterable[str | bytes]) -> Iterator[bytes]:
    chunk = bytearray()
    for piece in pieces:
        chunk += piece.encode() if isinstance(piece, str) else piece
        if len(chunk) >= CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)

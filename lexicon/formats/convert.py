"""A lexicon file from one format into another, with no project."""

from collections.abc import Sequence
from pathlib import Path
from typing import IO

from acquisition.languages import get_language
from lexicon.entries.alphabet import sort_key
from lexicon.entries.headwords import analyse
from lexicon.entries.validation import statuses_named
from lexicon.formats import format_named
from lexicon.formats.reading import read_lexicon
from lexicon.formats.writing import Lexicon, write
from workspace.errors import InputError
from workspace.wording import gettext as _

WITHOUT_LANGUAGE = {"csv", "xlsx"}


def convert(
    path: Path,
    to: str,
    output: IO[bytes],
    *,
    language: str | None = None,
    statuses: Sequence[str] = ("approved",),
    types: Sequence[str] = (),
) -> list[str]:
    """Write the file's entries to `output`, and return what the user should be told."""
    format_named(to)
    wanted = statuses_named(statuses)
    contents = read_lexicon(path, language=language)
    header, notes = contents.header, contents.notes
    if not header.language and to not in WITHOUT_LANGUAGE:
        notes.append(_("The file names no language, so it is written as “und”: give --language."))
    header.title = header.title or contents.source
    entries = [
        entry
        for entry in contents.entries
        if entry.status in wanted and (not types or entry.type in types or entry.subtype in types)
    ]
    if left_out := len(contents.entries) - len(entries):
        notes.append(
            _(
                "Left out {left_out:,} of {count:,} entries by status or type.",
                left_out=left_out,
                count=len(contents.entries),
            )
        )
    if not entries and format_named(to).needs_entries:
        raise InputError(
            _(
                "{title} needs at least one entry. {names}",
                title=format_named(to).title,
                names=" ".join(notes),
            )
        )
    profile = get_language(header.language or None)
    analyse(entries, profile)
    entries.sort(key=lambda entry: (sort_key(entry.headword, profile), entry.id))
    output.writelines(write(Lexicon(header, lambda: entries), to))
    return notes

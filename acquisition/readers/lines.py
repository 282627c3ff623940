"""Line-based files as frames of numbered lines."""

from collections.abc import Iterator

import polars as pl

from acquisition.readers.sources import Source
from workspace.errors import InputError
from workspace.wording import gettext as _

CHUNK_CHARACTERS = 2**23
_CONTROLS = r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x{feff}]"


def numbered_lines(source: Source, code_page: str | None) -> Iterator[pl.DataFrame]:
    """Frames of `line` and `text`, the text without spaces or tabs at its end."""
    first = 1
    with source.text(code_page) as stream:
        while chunk := stream.read(CHUNK_CHARACTERS):
            rest = stream.readline(CHUNK_CHARACTERS)
            lines = (chunk + rest).removesuffix("\n").split("\n")
            if len(rest) == CHUNK_CHARACTERS:
                cause = _(
                    "a line has over {most:,} characters",
                    most=CHUNK_CHARACTERS,
                )
                raise InputError(cause, source.name, first + len(lines) - 1)
            text = pl.Series("text", lines).str.replace_all(_CONTROLS, "")
            text = text.str.strip_chars_end().str.strip_chars_start(" ")
            yield text.to_frame().with_row_index("line", first)
            first += len(lines)

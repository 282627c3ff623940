"""CoNLL-U, CoNLL-U Plus (cupt) and CoNLL-X."""

from collections.abc import Collection, Iterator
from typing import BinaryIO

from acquisition.corpus.tokens import Block


def read_conllu(
    stream: BinaryIO, name: str, columns: Collection[str] | None = None
) -> Iterator[Block]:
    """Read UTF-8 bytes. `name` names the file in errors, and the document until a `# newdoc`."""
    raise NotImplementedError

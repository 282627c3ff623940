"""Plain text."""

import re
from collections.abc import Iterator

from acquisition.readers.documents import Document
from acquisition.readers.documents.layout import paragraphs_of
from acquisition.readers.options import ReadOptions
from acquisition.readers.sources import Source
from workspace.text import decode

_MWETOOLKIT_HEADER = re.compile(r"\A# MWETOOLKIT:.*")
_GUTENBERG_MARK = re.compile(r"^\*\*\* ?(?:START|END) OF TH\w+ PROJECT GUTENBERG.*", re.MULTILINE)
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)


def read_text(source: Source, options: ReadOptions) -> Iterator[Document]:
    text = decode(source.read(), source.name, options.code_page)
    if header := _MWETOOLKIT_HEADER.match(text):
        yield Document(source.name, _mwetoolkit_sentences(text[header.end() :]))
        return
    if len(parts := _GUTENBERG_MARK.split(text)) == 3:
        text = parts[1]  # the licence around a book would give its own terms
    yield Document(source.name, paragraphs_of(_CODE_FENCE.sub("", text).split("\f")))


def _mwetoolkit_sentences(text: str) -> list[str]:
    """PlainCorpus and TaggedPlainCorpus: a sentence a line, with its expressions marked."""
    from html import unescape

    text = unescape(re.sub(r"</?mwepart[^>]*>", "", text)).replace("_", " ")
    return [line for line in text.split("\n") if not line.startswith("#")]

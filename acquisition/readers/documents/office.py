"""Word and OpenDocument text. Page headers, comments and deleted text lie outside what is read."""

import io
import zipfile
from collections.abc import Iterator

from acquisition.readers.documents import Document
from acquisition.readers.documents.layout import unwrap, wrap_width
from acquisition.readers.options import ReadOptions
from acquisition.readers.sources import Source, open_member
from workspace.errors import InputError
from workspace.wording import gettext as _
from workspace.xml import Element, iter_xml, local_name

_WORD_PARTS = ("word/document.xml", "word/footnotes.xml", "word/endnotes.xml")
_WORD_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A text box is stored twice, and moved text at both its places.
_WORD_COPIES = ("{*}Fallback", "{*}moveFrom")
_ODT_OUTSIDE = ("{*}tracked-changes", "{*}annotation", "{*}table-of-content")
_ODT_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_ODT_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"


def read_docx(source: Source, options: ReadOptions) -> Iterator[Document]:
    paragraphs = [_word_text(element) for element in _elements(source, _WORD_PARTS, ["p"])]
    yield Document(source.name, _rejoined(paragraphs))


def read_odt(source: Source, options: ReadOptions) -> Iterator[Document]:
    paragraphs, hidden = [], set()
    for element in _elements(source, ("content.xml",), ["style", "p", "h"]):
        if local_name(element) == "style":
            if any(each.get(f"{_ODT_TEXT}display") == "none" for each in element):
                hidden.add(element.get(f"{_ODT_STYLE}name"))
        elif next(element.iterancestors(*_ODT_OUTSIDE), None) is None:
            paragraphs.append(_odt_text(element, hidden))
    yield Document(source.name, _rejoined(paragraphs))


def _elements(source: Source, parts: tuple[str, ...], tags: list[str]) -> Iterator[Element]:
    if source.package is None:
        raise InputError(_("this is not a DOCX or ODT file"), source.name)
    with zipfile.ZipFile(io.BytesIO(source.read())) as package:
        for part in parts:
            if part in package.namelist():
                for element in iter_xml(open_member(package, part, source.name), source.name, tags):
                    yield element
                    # A note or text box is a paragraph inside another, and must not be read twice.
                    element.clear(keep_tail=True)


def _word_text(paragraph: Element) -> str:
    style = paragraph.find("{*}pPr/{*}pStyle")
    in_contents = style is not None and "".join(style.values()).upper().startswith("TOC")
    if in_contents or next(paragraph.iterancestors(*_WORD_COPIES), None) is not None:
        return ""
    for moved in paragraph.findall("{*}moveFrom"):
        paragraph.remove(moved)
    return "".join(
        (part.text or "") if local_name(part) == "t" else _WORD_CHARACTERS.get(local_name(part), "")
        for run in paragraph.iter("{*}r")
        if not _is_hidden(run)
        for part in run
    )


def _is_hidden(run: Element) -> bool:
    flag = run.find("{*}rPr/{*}vanish")
    return flag is not None and not {"0", "false", "off"} & set(flag.values())


def _odt_text(paragraph: Element, hidden_styles: set[str | None]) -> str:
    for space in paragraph.iter("{*}s", "{*}tab", "{*}line-break"):
        space.text = " "
    hidden = [
        e for e in paragraph.iter("{*}*") if e.get(f"{_ODT_TEXT}style-name", "") in hidden_styles
    ]
    for aside in [*paragraph.iter("{*}note", "{*}annotation"), *hidden]:
        aside.clear(keep_tail=True)
    return "".join(paragraph.itertext())


def _rejoined(paragraphs: list[str]) -> list[str]:
    """Text pasted from a PDF or an e-mail has a paragraph for each of its lines."""
    lines = [paragraph.strip() for paragraph in paragraphs]
    return unwrap(lines) if wrap_width(lines) else lines

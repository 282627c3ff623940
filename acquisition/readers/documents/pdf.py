"""PDF, through the text layer that PDFium finds."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium

from acquisition.readers.documents import Document
from acquisition.readers.documents.layout import paragraphs_of
from acquisition.readers.options import ReadOptions
from acquisition.readers.sources import Source
from workspace.errors import InputError
from workspace.wording import gettext as _

MAX_PAGES = 20_000

# PDFium is not thread-safe, even across documents.
_pdfium_lock = threading.Lock()
# Where a line ends in a hyphen, PDFium joins the lines and leaves one of these marks.
_HYPHEN_MARK = re.compile("[\x02\ufffe](\r\n)?")


def read_pdf(source: Source, options: ReadOptions) -> Iterator[Document]:
    data = source.read()
    try:
        with _pdfium_lock, closing(pdfium.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise InputError(
                    _("a PDF may have {most:,} pages: split it", most=MAX_PAGES), source.name
                )
            pages = [_page_text(page) for page in pdf]
    except pdfium.PdfiumError as error:
        locked = error.err_code == pdfium.raw.FPDF_ERR_PASSWORD
        cause = _("this PDF is locked with a password") if locked else _("this PDF is damaged")
        raise InputError(cause, source.name) from None
    paragraphs = paragraphs_of(pages)
    if not any(character.isalpha() for paragraph in paragraphs for character in paragraph):
        cause = _("this PDF holds no text, only pictures such as scans: run OCR on it first")
        raise InputError(cause, source.name)
    yield Document(source.name, paragraphs)


def _page_text(page: pdfium.PdfPage) -> str:
    with closing(page), closing(page.get_textpage()) as layer:
        return _HYPHEN_MARK.sub("-\n", layer.get_text_range()).replace("\r\n", "\n")

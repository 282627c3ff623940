"""PDF, through the text layer that PDFium finds."""

import ctypes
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
_NUMBER_AFTER_WORD = re.compile(r"""(?<=[^\W\d]{3})([.,;:!?"”’]{0,2})\d{1,3}\b""")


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
        text = _NUMBER_AFTER_WORD.sub(
            lambda found: found[1] if _is_raised(layer, found) else found[0],
            layer.get_text_range(),
        )
    return _HYPHEN_MARK.sub("-\n", text).replace("\r\n", "\n")


def _is_raised(layer: pdfium.PdfTextPage, number: re.Match[str]) -> bool:
    """Whether a number stands above its word's baseline, as the mark of a footnote does."""
    place = len(number.string[: number.end(1)].encode("utf-16-le", "surrogatepass")) // 2
    digit = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(layer, place)
    origins = []
    for character in (digit - 1, digit):
        x, y = ctypes.c_double(), ctypes.c_double()
        if not pdfium.raw.FPDFText_GetCharOrigin(layer, character, x, y):
            return False
        origins.append(complex(x.value, y.value))
    step = origins[1] - origins[0]
    # Text that is turned on its side goes up without going right.
    return step.real > 0.5 and step.imag > 1.5

"""Bytes to text, and text to the one spelling that comparisons need."""

import re
import unicodedata

from workspace.errors import InputError
from workspace.wording import gettext as _
from workspace.wording import gettext_noop

DAMAGED_TEXT = gettext_noop("this is not a text file, or its encoding is damaged: save it as UTF-8")

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_OTHER_SCRIPTS = (
    *("cp1251", "koi8-r", "cp1253", "cp1255", "cp1256", "cp874"),
    *("gb18030", "big5", "cp932", "euc-jp", "cp949"),
)
_LATIN = ("cp1252", "cp1250", "cp1254", "cp1257")

# Terminal colours, control characters, soft hyphens, zero-width spaces and direction marks. The
# zero-width joiner and non-joiner stay: they spell Persian and Indic words, and emoji.
_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f"
    r"\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffe\uffff\ud800-\udfff]"
)
_SPACES = re.compile(r"[\xa0\u2000-\u200a\u202f\u205f]")


def decode(data: bytes, name: str, code_page: str | None = None) -> str:
    """The text of a file, with every line end as a line feed.

    A few accents cannot tell the Latin code pages apart, so pass the language's if it is known.
    """
    try:
        text = data.decode(encoding_of(data, name, code_page))
    except UnicodeDecodeError:
        raise InputError(_(DAMAGED_TEXT), name) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes, name: str, code_page: str | None = None) -> str:
    """The codec for a file that is, or starts with, these bytes."""
    import chardet  # slow to load, and commands on UTF-8 formats never need it

    encodings = (*_UNICODE, *_OTHER_SCRIPTS, *([code_page] if code_page else _LATIN))
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=encodings)[
        "encoding"
    ]
    if encoding is None:
        raise InputError(_(DAMAGED_TEXT), name)
    return encoding


def normalise(text: str) -> str:
    """Compose accents (NFC), drop invisible characters and make typographic spaces plain."""
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", _SPACES.sub(" ", _INVISIBLE.sub("", text)))

"""The table of formats, and how a file's content tells which it is in."""

import re
from collections import Counter
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from acquisition.readers.sources import HEAD_BYTES, Source
from workspace.errors import InputError
from workspace.wording import gettext as _
from workspace.wording import gettext_noop


class Format(NamedTuple):
    title: str
    # Named, not imported, so that reading one format loads no other's libraries.
    reader: str
    # An annotated format's reader yields blocks; any other yields documents to analyse.
    annotated: bool = False

    def load(self) -> Callable[..., Any]:
        module, function = self.reader.rsplit(".", 1)
        return getattr(import_module(f"acquisition.readers.{module}"), function)


FORMATS = {
    "conllu": Format("CoNLL-U, cupt or CoNLL-X", "annotated.read_conll", annotated=True),
    "vertical": Format("Vertical or TreeTagger", "vertical.read_vertical", annotated=True),
    "moses": Format("Moses factors", "moses.read_moses", annotated=True),
    "mwetoolkit": Format("mwetoolkit XML", "mwetoolkit.read_mwetoolkit", annotated=True),
    "text": Format("Plain text", "documents.text.read_text"),
    "markdown": Format("Markdown", "documents.markup.read_markdown"),
    "html": Format("HTML", "documents.markup.read_html"),
    "pdf": Format("PDF", "documents.pdf.read_pdf"),
    "docx": Format("Word", "documents.office.read_docx"),
    "odt": Format("OpenDocument text", "documents.office.read_odt"),
    "table": Format("Table with a text column", "documents.records.read_rows"),
    "jsonl": Format("JSON Lines", "documents.records.read_json"),
}
TEXT_COLUMNS = (
    *("text", "full text", "sentence", "tweet", "content", "body", "abstract"),
    *("paragraph", "segment", "message", "review", "comment", "description"),
)

_UNREADABLE = {
    rb"\xd0\xcf\x11\xe0": gettext_noop(
        "this is an old or password-locked Office file: save it as DOCX or XLSX"
    ),
    rb"\{\\rtf": gettext_noop("RTF is not read: save it as DOCX"),
    rb"\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*": gettext_noop(
        "this is a picture: run OCR on it first"
    ),
    rb"7z\xbc\xaf|Rar!|BZh\d1AY|\xfd7zXZ|(?s:.{257})ustar[\0 ]": gettext_noop(
        "only zip and gzip are unpacked"
    ),
}
_BY_SUFFIX = {
    **dict.fromkeys((".conllu", ".conllup", ".cupt", ".conll"), "conllu"),
    **dict.fromkeys((".vert", ".vrt"), "vertical"),
    **dict.fromkeys((".csv", ".tsv"), "table"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
}
_CONLL = r"(?m)^(# ?(global\.columns|sent_id) ?=|1(-\d+)?(\t[^\t\n]*){5}\t(\d+|_)\t[^\t\n]*\t)"
_PROLOGUE = r"(?si)\s*(<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE(?:[^>\[]|\[.*?\])*>\s*)*+<([\w:.-]+)"
_HTML = r"(?i)<(!doctype html|html|body|p|div|h1|article)[\s>]"
_MARKDOWN = r"(?m)^#{1,6} \S|^```|\]\((?:https?:|[./#])|\*\*\w"
STRUCTURE_LINE = r"^</?[A-Za-z_?!][^\t]*>$"


def recognise(source: Source) -> str:
    """A key of FORMATS. The file's name decides only where its content leaves a choice."""
    head = source.head
    if source.package == "opendocument":
        return "table" if b"opendocument.spreadsheet" in head or source.suffix == ".ods" else "odt"
    if source.package == "slides":
        raise InputError(_("slides are not read: save them as PDF"), source.name)
    if source.package:
        return source.package
    if re.match(rb"\s*%PDF-", head):
        return "pdf"
    if source.suffix == ".xls":
        return "table"
    for signature, cause in _UNREADABLE.items():
        if re.match(signature, head):
            raise InputError(_(cause), source.name)
    # Every mark looked for is ASCII, which all encodings spell alike but for padding with zeros.
    text = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip() and len(head) < HEAD_BYTES:
        raise InputError(_("this file is empty"), source.name)
    if re.search(_CONLL, text):
        return "conllu"
    if source.suffix in (".pdf", ".docx", ".xlsx", ".zip") and not re.search(r"\w+ \w+ \w", text):
        raise InputError(
            _("this is not a {suffix} file, or it is damaged", suffix=source.suffix), source.name
        )
    return _recognise_text(text, source) or _BY_SUFFIX.get(source.suffix) or _prose_format(text)


def _recognise_text(text: str, source: Source) -> str | None:
    lines = [line.strip(" ") for line in text.split("\n")[:2000] if line.strip()]
    content = [line for line in lines if not re.match(f"{STRUCTURE_LINE}|#( |$)", line)]
    root = re.match(_PROLOGUE, text)
    if root and root[2] == "corpus" and re.search(r"<w[\s/]", text):
        return "mwetoolkit"
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        return "jsonl"
    if sum(bool(re.search(r"#\d+->\d+$", line)) for line in content) > len(content) / 2:
        raise InputError(_("PALAVRAS output is not read: convert it to CoNLL-U"), source.name)
    if any(_names_text_column(line) for line in content[:1]):
        return "table"
    if _is_vertical(content, marked=any(re.match(r"<(s|doc|text)[ >]", line) for line in lines)):
        return "vertical"
    if root and re.search(_HTML, text) and source.suffix not in (".md", ".markdown"):
        return "html"
    if root and (text.lstrip().startswith("<?xml") or source.suffix == ".xml"):
        raise InputError(
            _("XML with the root <{root}> is not a corpus format", root=root[2]), source.name
        )
    if source.suffix not in (".csv", ".tsv") and (mark := _other_separator(content)):
        cause = _(
            "these look like words and tags separated by “{mark}”: separate them by tabs", mark=mark
        )
        raise InputError(cause, source.name)
    words = " ".join(content[:50]).split()
    if words and sum(bool(re.match(r"[^|]+\|.", word)) for word in words) > 0.9 * len(words):
        return "moses"
    return None


def _names_text_column(line: str) -> bool:
    cells = [cell.strip(' "').lower().replace("_", " ") for cell in re.split("[\t,;]", line)]
    return len(cells) > 1 and "text" in cells and all(cell.count(" ") < 2 for cell in cells)


def _is_vertical(lines: list[str], marked: bool) -> bool:
    """One word a line: with the same columns throughout, or alone between <s> or <doc> lines."""
    if not lines:
        return False
    tabs, count = Counter(line.strip("\t").count("\t") for line in lines).most_common(1)[0]
    spaced = sum(" " in line for line in lines)
    return (tabs > 0 or marked) and count >= 0.7 * len(lines) and spaced <= 0.2 * len(lines)


def _other_separator(lines: list[str]) -> str | None:
    for mark in ";,":
        split = sum(
            bool(re.fullmatch(f"[!-\xff]+{mark} ?[A-Z]{{2,6}}({mark} ?[!-\xff]+)?", line))
            for line in lines
        )
        if split > 0.6 * len(lines) > 2:
            return mark
    return None


def _prose_format(text: str) -> str:
    kinds = {mark[0] for mark in re.findall(_MARKDOWN, text)}
    return "markdown" if len(kinds) > 1 else "text"

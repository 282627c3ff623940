"""Undoing the layout of a page: wrapped lines, running heads and page numbers."""

import re
from itertools import pairwise

_EDGE_LINES = 3
_PAGE_NUMBER = re.compile(
    r"\W{0,3}((page|seite|pagina|página|p\.) ?)?(\d{1,5}|[ivx]{1,6})"
    r"( ?(of|von|van|de|/) ?\d+)?\W{0,3}",
    re.IGNORECASE,
)
_BULLET = re.compile(r"[•◦▪●■‣]|[-*+] \S|\(?\d{1,2}[.)] [A-Z]")
_SENTENCE_END = re.compile(r"""[.!?…。！？؟।][)\]"'”’»]*$""")
_RULE = re.compile(r"[-=*_~+|^#. ]{3,}")


def paragraphs_of(pages: list[str]) -> list[str]:
    """The paragraphs in pages of lines. A paragraph may run on from one page to the next."""
    lines = [[line.strip() for line in page.strip().split("\n")] for page in pages]
    if len(lines) > 1:
        lines = _without_running_heads(lines)
    return unwrap(["" if _RULE.fullmatch(line) else line for page in lines for line in page])


def unwrap(lines: list[str]) -> list[str]:
    width = wrap_width(lines)
    # Only where sentences have capitals and full stops does a small letter show that one goes on.
    filled = [line for line in lines if line]
    is_prose = sum(bool(re.search(r"[.!?](\W|$)", line)) for line in filled) > len(filled) / 10
    is_prose = is_prose and not all(line[0].islower() for line in filled)
    paragraphs: list[list[str]] = []
    for before, line in pairwise(["", *lines]):
        if not line:
            continue
        if before and not _BULLET.match(line) and _goes_on(before, line, width, is_prose):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return ["\n".join(paragraph) for paragraph in paragraphs]


def wrap_width(lines: list[str]) -> int | None:
    """The length of a full line, if most lines were broken for reaching the margin."""
    inner = [line for line, after in pairwise(lines) if line and after]
    if len(inner) < 3:
        return None
    width = sorted(map(len, inner))[int(0.85 * len(inner))]
    full = [line for line in inner if 0.75 * width <= len(line) <= 1.25 * width]
    broken = sum(not _SENTENCE_END.search(line) for line in full)
    # Lines that never end a sentence and are all alike are a list, however even their length.
    is_prose = any(re.search(r"[.!?。؟।](\W|$)|。", line) for line in lines)
    wrapped = 25 <= width <= 200 and is_prose and broken >= 0.4 * len(inner)
    return width if wrapped else None


def _goes_on(line: str, after: str, width: int | None, is_prose: bool) -> bool:
    is_hyphenated = line[-1] in "-\xad\u2010" and line[-2:-1].isalpha()
    if is_hyphenated or (width and after[0].islower()):
        return True
    # A heading in capitals is often wrapped short of the margin; its full stop shows where it ends.
    if line.isupper() and after.isupper() and after[-1] == "." and not _SENTENCE_END.search(line):
        return True
    if width:
        next_word = after.partition(" ")[0]
        return len(line) + len(next_word) >= 0.8 * width or line[-1] == ","
    return is_prose and (after[0].islower() or line[-1] == ",") and not _SENTENCE_END.search(line)


def _without_running_heads(pages: list[list[str]]) -> list[list[str]]:
    """Drop page numbers, and lines at a page's edge that a nearby page repeats but for numbers."""
    filled = [[number for number, line in enumerate(page) if line] for page in pages]
    edges = [
        {_shape(page[number]) for number in numbers[:_EDGE_LINES] + numbers[-_EDGE_LINES:]}
        for page, numbers in zip(pages, filled, strict=True)
    ]
    kept = []
    for index, (page, numbers) in enumerate(zip(pages, filled, strict=True)):
        # Two pages either way, since left and right pages often have different heads.
        nearby = set().union(*edges[max(index - 2, 0) : index], *edges[index + 1 : index + 3])
        for end in (0, -1):
            for _ in range(_EDGE_LINES):
                if not numbers or not _is_running(page[numbers[end]], nearby):
                    break
                numbers.pop(end)
        kept.append(page[numbers[0] : numbers[-1] + 1] if numbers else [])
    return kept


def _is_running(line: str, nearby: set[str]) -> bool:
    if _PAGE_NUMBER.fullmatch(line):
        return True
    # The last words of a paragraph can repeat by chance, and so can a whole sentence.
    is_text = bool(_SENTENCE_END.search(line)) and (line[0].islower() or line.count(" ") > 9)
    return _shape(line) in nearby and not is_text


def _shape(line: str) -> str:
    return " ".join(re.sub(r"\d+", " ", line).split())

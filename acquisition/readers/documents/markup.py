"""HTML and Markdown: the prose, without code, menus and other furniture."""

import re
from collections.abc import Iterator

from lxml import etree

from acquisition.readers.documents import Document
from acquisition.readers.options import ReadOptions
from acquisition.readers.sources import Source
from workspace.errors import InputError
from workspace.text import decode, normalise
from workspace.wording import gettext as _
from workspace.xml import MAX_DEPTH, Element

_NOT_PROSE = (
    *("head", "script", "style", "noscript", "template", "svg", "math", "iframe"),
    *("nav", "footer", "aside", "button", "select", "textarea", "rt"),
)
_FURNITURE = """
    //*[@hidden or @role='navigation' or @role='banner' or @role='contentinfo']
    | //header[not(ancestor::article or ancestor::main or ancestor::section)]
    | //pre[code] | //sup[a]
"""
_FURNITURE_NAME = re.compile(
    r"(site-|page-)?(nav|navbar|menu|footer|sidebar|breadcrumbs?)|cookie-\w+"
)
_INLINE = {
    *(
        "a",
        "abbr",
        "acronym",
        "b",
        "bdi",
        "bdo",
        "big",
        "cite",
        "code",
        "data",
        "dfn",
        "em",
        "font",
    ),
    *("i", "img", "ins", "kbd", "mark", "q", "ruby", "s", "samp", "small", "span", "strong"),
    *("sub", "sup", "time", "tt", "u", "var", "wbr", "br"),
}
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_FENCED_FILE = re.compile(r"\A\s*```(?:md|markdown)\n(.*)\n```\s*\Z", re.DOTALL)


def read_html(source: Source, options: ReadOptions) -> Iterator[Document]:
    yield Document(source.name, html_paragraphs(_text(source, options), source.name))


def read_markdown(source: Source, options: ReadOptions) -> Iterator[Document]:
    from markdown_it import MarkdownIt

    text = _FRONT_MATTER.sub("", _text(source, options))
    html = MarkdownIt().enable("table").render(_FENCED_FILE.sub(r"\1", text))
    yield Document(source.name, html_paragraphs(html, source.name))


def _text(source: Source, options: ReadOptions) -> str:
    # Both parsers would turn a control character into a visible one.
    return normalise(decode(source.read(), source.name, options.code_page))


def html_paragraphs(html: str, name: str) -> list[str]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(html.encode(), parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        cause = _(
            "this page is nested over {most} levels deep, or has 10 MB in one element",
            most=MAX_DEPTH,
        )
        raise InputError(cause, name)
    if root is None:
        return []
    for element in [*root.iter(*_NOT_PROSE), *root.xpath(_FURNITURE), *_named_furniture(root)]:
        element.clear(keep_tail=True)
    main = root.xpath("//main | //*[@role='main']")
    return list(_blocks(main[0] if main else root))


def _named_furniture(root: Element) -> Iterator[Element]:
    for element in root.iter("div", "ul", "section"):
        names = f"{element.get('id', '')} {element.get('class', '')}".lower().split()
        if any(map(_FURNITURE_NAME.fullmatch, names)):
            yield element


def _blocks(root: Element) -> Iterator[str]:
    """The text between block boundaries, but for blocks that are only links, as menus are."""
    parts: list[str] = []
    has_prose, links = False, 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        starts = event == "start"
        if element.tag not in _INLINE:
            if has_prose:
                yield "".join(parts)
            parts, has_prose = [], False
        elif element.tag == "a" and "href" in element.attrib:
            links += 1 if starts else -1
        elif element.tag == "br":
            parts.append("\n" if starts else "")
        if text := element.text if starts else element.tail:
            parts.append(text)
            has_prose = has_prose or (not links and any(map(str.isalpha, text)))

"""The one XML parser: nothing is fetched, no entity is expanded, and depth is limited."""

import io
import re
from collections import deque
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO, TypeAlias

from lxml import etree

from workspace.errors import InputError
from workspace.wording import gettext as _

# libxml2's own limit without `huge_tree`, which also caps a text node at 10 MB.
MAX_DEPTH = 256

Element: TypeAlias = etree._Element
Source: TypeAlias = Path | bytes | IO[bytes]


def parse_xml(source: Source, name: str) -> Element:
    """The root of a whole document, without comments or processing instructions."""
    elements = _elements(source, name)
    root = next(elements).getroottree().getroot()
    deque(elements, maxlen=0)
    return root


def iter_xml(source: Source, name: str, tags: Collection[str]) -> Iterator[Element]:
    """Each complete element with one of these local names, in flat memory.

    An element is emptied once the next is asked for, unless it lies inside another wanted one.
    """
    wanted = [f"{{*}}{tag}" for tag in tags]
    for element in _elements(source, name, wanted):
        yield element
        if next(element.iterancestors(*wanted), None) is None:
            element.clear()
            while element.getprevious() is not None and (parent := element.getparent()) is not None:
                del parent[0]


def local_name(element: Element) -> str:
    """An element's name without its namespace."""
    return str(element.tag).rpartition("}")[2]


def _elements(source: Source, name: str, tags: list[str] | None = None) -> Iterator[Element]:
    if isinstance(source, Path):
        with source.open("rb") as stream:
            yield from _elements(stream, name, tags)
        return
    events = etree.iterparse(
        io.BytesIO(source.lstrip(b" \t\r\n")) if isinstance(source, bytes) else source,
        tag=tags,
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        huge_tree=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        for number, (_event, element) in enumerate(events):
            if number == 0:
                _refuse_entities(element, name)
            # With a DTD named but not read, libxml2 only warns of an unknown entity, and drops it.
            for warning in events.error_log:
                if warning.type == etree.ErrorTypes.WAR_UNDECLARED_ENTITY:
                    cause = _("{message}: write the character itself", message=warning.message)
                    raise InputError(cause, name, warning.line)
            yield element
    except etree.XMLSyntaxError as error:
        raise InputError(_explain(error), name, error.lineno or None) from None


def _refuse_entities(element: Element, name: str) -> None:
    declarations = element.getroottree().docinfo.internalDTD
    if declarations is not None and next(declarations.iterentities(), None) is not None:
        raise InputError(
            _("this XML declares entities, which are never expanded: write their text out"), name
        )


def _explain(error: etree.XMLSyntaxError) -> str:
    cause = re.sub(r",? line \d+, column \d+.*", "", error.msg, flags=re.DOTALL).strip()
    if "depth" in cause.lower():
        return f"the XML is nested more than {MAX_DEPTH} levels deep"
    return f"this is not well-formed XML ({cause})"

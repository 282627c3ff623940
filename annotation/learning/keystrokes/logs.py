"""Keystroke logs: Inputlog's IDFX, or a table of typist, key and press time."""

import gzip
import io
import re
import zlib
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from acquisition.languages import Language
from workspace.errors import InputError
from workspace.tables import read_table
from workspace.text import decode
from workspace.wording import gettext as _
from workspace.xml import Element, iter_xml, local_name

MAX_LOG_BYTES = 64 * 2**20
MAX_EVENTS = 200_000  # in one recording

TYPIST = ("typist", "participant", "user", "subject", "writer")
RECORDING = ("recording", "session", "text", "task")
KEY = ("key", "character", "output")
PRESS = ("press", "press ms", "press (ms)", "press time", "start time", "starttime", "time")
# XML 1.0 forbids these, yet loggers write backspace as one. The key's name says as much.
_CONTROL = re.compile(r"&#(x0*([0-8bcef]|1[\da-f])|0*([0-8]|1[124-9]|2\d|3[01]));|[\0-\x08]", re.I)
_SILENT = re.compile(
    r"[lr]?(shift|control|ctrl|alt|menu)(left|right|gr|graph)?|caps ?lock|capital|dead"
)
_NAMED = {"": " ", "space": " ", "spacebar": " ", "return": "\n", "enter": "\n", "tab": "\t"}
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '’]\d{3})+")
_TIME = re.compile(r"\d{1,18}([.,]\d+)?([eE][-+]?\d{1,2})?")


class Action(Enum):
    TYPE = "type"
    BACKSPACE = "backspace"
    DELETE = "delete"
    REPLACE = "replace"  # a paste, an autocompletion, or typing over a selection
    OTHER = "other"  # the cursor moved, or the window lost the focus


class Event(NamedTuple):
    action: Action
    text: str = ""
    press: float | None = None  # milliseconds
    position: int | None = None  # if None, where the last event left the cursor
    end: int = 0  # of what is replaced


@dataclass
class Recording:
    typist: str
    events: list[Event] = field(default_factory=list)
    latest: float = 0

    def add(self, event: Event, name: str, line: int | None) -> None:
        if event.press is not None:
            if event.press < self.latest:
                raise InputError(_("time runs backwards here"), name, line)
            self.latest = event.press
        if len(self.events) >= MAX_EVENTS:
            raise InputError(
                _("a recording may have at most {most:,} events", most=MAX_EVENTS), name, line
            )
        self.events.append(event)


def read_log(data: bytes, name: str, language: Language) -> list[Recording]:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_LOG_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise InputError(_("this compressed file is damaged"), name) from None
    if len(data) > MAX_LOG_BYTES:
        raise InputError(_("a log may be at most {most} MB", most=MAX_LOG_BYTES // 2**20), name)
    is_xml = data.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")
    recordings = [_read_idfx(data, name)] if is_xml else _read_rows(data, name, language)
    events = (event for each in recordings for event in each.events)
    if not any(event.action == Action.TYPE and event.text.strip() for event in events):
        raise InputError(_("there are no keystrokes in this file"), name)
    return recordings


def _stroke(key: str, value: str, press: float, position: int | None) -> Event | None:
    """`value` is what the key typed, if that is known. A modifier key is no event."""
    key = key.casefold().removeprefix("vk_").removeprefix("key.")
    if key in ("back", "backspace", "bksp"):
        return Event(Action.BACKSPACE, "", press, position)
    if key in ("delete", "del"):
        return Event(Action.DELETE, "", press, position)
    if typed := _NAMED.get(key) or value:
        return Event(Action.TYPE, typed, press, position)
    return None if _SILENT.fullmatch(key) else Event(Action.OTHER, "", press)


def _read_idfx(data: bytes, name: str) -> Recording:
    text = _CONTROL.sub("", re.sub(r"\A\s*<\?xml[^>]*>", "", decode(data, name)))
    recording = Recording(name)
    for element in iter_xml(text.encode(), name, ["session", "event"]):
        if local_name(element) == "session":
            for entry in element.iterfind("{*}entry"):
                if entry.findtext("{*}key", "").strip().casefold() == "participant":
                    recording.typist = entry.findtext("{*}value", "").strip() or name
        elif event := _idfx_event(element, name):
            recording.add(event, name, element.sourceline)
    return recording


def _idfx_event(element: Element, name: str) -> Event | None:
    fields = {local_name(child): child.text or "" for part in element for child in part}

    def number(field: str) -> int:
        text = fields.get(field, "").strip()
        if not (text.isdecimal() and len(text) < 19):
            raise InputError(
                _("this event’s {field} is not a number", field=field), name, element.sourceline
            )
        return int(text)

    match element.get("type"):
        case "keyboard":
            position = number("position") if "position" in fields else None
            key, value = fields.get("key", "").strip() or "none", fields.get("value", "")
            event = _stroke(key, value, number("startTime"), position)
            # Inputlog marks the keys whose effect, if any, a later event describes.
            inert = fields.get("replay", "").strip().casefold() == "false" or position is None
            return event and (Event(Action.OTHER, "", event.press) if inert else event)
        case "replacement":
            return Event(
                Action.REPLACE, fields.get("newtext", ""), None, number("start"), number("end")
            )
        case "insert":
            start = max(number("position") - len(fields.get("before", "")), 0)
            return Event(Action.REPLACE, fields.get("before", ""), None, start, start)
        case "mouse" | "focus" | "selection":
            return Event(Action.OTHER)
    return None


def _read_rows(data: bytes, name: str, language: Language) -> list[Recording]:
    known = [*TYPIST, *RECORDING, *KEY, *PRESS]
    table = read_table(data, name, known=known, code_page=language.code_page)
    typist, key, press = (table.require(*names) for names in (TYPIST, KEY, PRESS))
    session, place = table.find(*RECORDING), table.find("position")
    times = [row.cells[press] for row in table.rows]
    grouped = all(
        _GROUPED.fullmatch(time) or (time.isdecimal() and len(time) < 4) for time in times
    )
    recordings: dict[tuple[str, str], Recording] = {}
    for row, time in zip(table.rows, times, strict=True):
        who, position = row.cells[typist].casefold(), "" if place is None else row.cells[place]
        time = re.sub(r"\D", "", time) if grouped else time
        if not _TIME.fullmatch(time):
            raise table.error(_("“{time}” is not a time in milliseconds", time=time), row)
        if not who:
            raise table.error(_("the typist is missing"), row)
        if position and not (position.isdecimal() and len(position) < 10):
            raise table.error(
                _("“{position}” is not a position in the text", position=position), row
            )
        pressed = row.cells[key]
        value = pressed if len(pressed) == 1 else ""
        at = int(position) if position else None
        if event := _stroke(pressed, value, float(time.replace(",", ".")), at):
            which = who, "" if session is None else row.cells[session]
            recordings.setdefault(which, Recording(who)).add(event, name, row.line)
    return list(recordings.values())

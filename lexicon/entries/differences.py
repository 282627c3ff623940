"""What differs between versions of an entry, and how two people's edits are put together."""

import difflib
import re
from collections.abc import Collection
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from lexicon.entries import shape
from lexicon.entries.reading import frame_text
from lexicon.entries.shape import STATUSES, Entry, Sense, copy_of
from workspace.wording import gettext as _
from workspace.wording import gettext_noop

LABELS = {
    "pos": gettext_noop("Part of speech"),
    "merged_ids": gettext_noop("Merged entries"),
    "aliases": gettext_noop("Other keys"),
    "links": gettext_noop("Wordnet links"),
    "count": gettext_noop("Occurrences"),
    "source_id": gettext_noop("Id in its source"),
}
Path = tuple[str, ...]


class Difference(NamedTuple):
    label: str
    before: str
    after: str

    @property
    def words(self) -> list[tuple[str, str]]:
        """The text in stretches that are "same", "removed" or "added"."""
        old, new = (
            re.findall(r"\s*\w+|\s*[^\w\s]|\s+", text) for text in (self.before, self.after)
        )
        stretches = []
        for kind, a, b, c, d in difflib.SequenceMatcher(None, old, new).get_opcodes():
            stretches.append(("same" if kind == "equal" else "removed", "".join(old[a:b])))
            stretches.append(("added", "" if kind == "equal" else "".join(new[c:d])))
        return [(kind, text) for kind, text in stretches if text]


class Choice(NamedTuple):
    """A part in which an edit differs from what somebody else saved meanwhile."""

    name: str
    label: str
    mine: str
    theirs: str
    changed_by: str  # "me", "them" or "both"


def differences(before: Entry | None, after: Entry | None) -> list[Difference]:
    old, new = (_parts(entry) if entry else {} for entry in (before, after))
    versions = [entry for entry in (after, before) if entry]
    found = [
        Difference(_label(path, versions), _shown(old, path, versions), _shown(new, path, versions))
        for path in new | old
        if old.get(path) != new.get(path)
    ]
    if before and after and _order(before, after) != _order(after, before):
        found.append(Difference(_("Order of senses"), *(_text(e.senses) for e in (before, after))))
    return [each for each in found if each.before != each.after]


def choices(base: Entry, mine: Entry, theirs: Entry) -> list[Choice]:
    was, own, other = _comparable(base, mine, theirs)
    return [
        Choice(
            "/".join(path),
            _label(path, [mine, theirs]),
            _shown(own, path, [mine, theirs]),
            _shown(other, path, [mine, theirs]),
            {(True, True): "both", (True, False): "me"}.get(
                (own.get(path) != was.get(path), other.get(path) != was.get(path)), "them"
            ),
        )
        for path in own | other
        if own.get(path) != other.get(path)
    ]


def resolved(base: Entry, mine: Entry, theirs: Entry, keep_mine: Collection[str]) -> Entry:
    """Their entry, with my version of the named parts."""
    _base, own, other = _comparable(base, mine, theirs)
    entry = copy_of(theirs)
    senses = {sense.id: sense for sense in entry.senses}
    for path in own | other:
        if "/".join(path) not in keep_mine:
            continue
        match path:
            case ("senses", sense_id):
                senses[sense_id] = own.get(path)  # type: ignore[assignment]
            case ("senses", sense_id, name):
                setattr(senses[sense_id], name, own[path])
            case ("fields", name):
                entry.fields[name] = own.get(path, "")
            case (name,):
                setattr(entry, name, own[path])
    leading = mine if _order(mine, base) != _order(base, mine) else theirs
    order = dict.fromkeys([*(sense.id for sense in leading.senses), *senses])
    entry.senses = [senses[sense_id] for sense_id in order if senses.get(sense_id)]
    return entry


def _order(entry: Entry, other: Entry) -> list[str]:
    shared = {sense.id for sense in other.senses}
    return [sense.id for sense in entry.senses if sense.id in shared]


def _comparable(base: Entry, mine: Entry, theirs: Entry) -> list[dict[Path, Any]]:
    """Parts of the three, in which a sense that one side lacks stands or falls whole."""
    whole = {sense.id for sense in mine.senses} ^ {sense.id for sense in theirs.senses}
    return [_parts(entry, whole) for entry in (base, mine, theirs)]


def _parts(entry: Entry, whole: Collection[str] = ()) -> dict[Path, Any]:
    parts: dict[Path, Any] = {}
    for name, value in asdict(entry).items():
        if name == "fields":
            parts |= {(name, field): text for field, text in value.items()}
        elif name == "senses":
            for sense in value:
                if sense.id in whole:
                    parts[name, sense.id] = sense
                else:
                    parts |= {(name, sense.id, k): v for k, v in asdict(sense).items() if k != "id"}
        elif name != "id":
            parts[name,] = value
    return parts


def _label(path: Path, versions: list[Entry]) -> str:
    if path[0] == "fields":
        return path[1]
    name = _(LABELS.get(path[-1], path[-1].replace("_", " ").capitalize()))
    if path[0] != "senses":
        return name
    number = next(n for e in versions for n, sense in enumerate(e.senses, 1) if sense.id == path[1])
    return _("Sense {number}", number=number) + (f": {name.lower()}" if len(path) > 2 else "")


def _details(text: str, *details: object) -> str:
    given = ", ".join(str(detail) for detail in details if detail)
    return f"{text} ({given})" if given else text


def _shown(parts: dict[Path, Any], path: Path, versions: list[Entry]) -> str:
    """Examples name their sense by a number, which is the same in all the versions."""
    value = parts.get(path)
    if isinstance(value, list) and all(isinstance(each, shape.Example) for each in value):
        senses = dict.fromkeys(sense.id for entry in versions for sense in entry.senses)
        numbers = {sense: str(number) for number, sense in enumerate(senses, 1)}
        value = [replace(each, sense=numbers.get(each.sense, "")) for each in value]
    return _text(value, path)


def _text(value: Any, path: Path = ()) -> str:
    match value:
        case str() if path == ("status",):
            return STATUSES[value]  # type: ignore[index]
        case [shape.Role(), *_]:
            return frame_text(value)
        case list():
            return "\n".join(map(_text, value))
        case dict():
            return "\n".join(f"{name}: {_text(each)}" for name, each in value.items())
        case Sense():
            said = (_text(each) for name, each in asdict(value).items() if name != "id")
            return "; ".join(filter(None, said)) or _("(empty sense)")
        case shape.Example():
            return _details(
                value.text, value.source, value.sense and _("sense {sense}", sense=value.sense)
            )
        case shape.Component():
            flags = (_("open slot") * value.slot, _("inflects") * value.inflects)
            return _details(value.form, value.lemma, value.pos, *flags)
        case shape.Translation():
            return _details(f"{value.language}: {value.text}", value.status, value.source)
        case shape.Flexibility():
            return _details(_("gap of up to {gap}", gap=value.gap), _("any order") * value.reorders)
        case shape.Admission():
            return _details(
                f"{value.campaign}: {value.label}", _text(value.votes).replace("\n", ", ")
            )
        case shape.Part():
            first, *rest = asdict(value).values()
            return _details(str(first), *rest)
    return str(value) if value else ""

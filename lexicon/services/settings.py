"""A lexicon's description, typology, fields and workflow."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from django.utils.translation import gettext as _

from lexicon.entries import shape
from lexicon.entries.validation import converted, distinct, one_line
from lexicon.models import Lexicon
from lexicon.services.storage import writing
from workspace.errors import InputError
from workspace.models import Ability, Member

MAX_TYPES = 500


def header_of(lexicon: Lexicon) -> shape.Header:
    """The header as exports give it."""
    project = lexicon.project
    title = lexicon.header.title or project.name
    return msgspec.structs.replace(lexicon.header, title=title, language=project.language)


def described(header: shape.Header, changes: Mapping[str, Any]) -> shape.Header:
    header = converted(msgspec.to_builtins(header) | dict(changes), shape.Header)
    header.title, header.licence = one_line(header.title), one_line(header.licence)
    header.authors = _names(header.authors)
    header.typology = {
        one_line(n): _names(subs) for n, subs in header.typology.items() if n.strip()
    }
    fields = (shape.Field(name=one_line(f.name), choices=_names(f.choices)) for f in header.fields)
    header.fields = distinct((field for field in fields if field.name), lambda field: field.name)
    if len(header.typology) > MAX_TYPES:
        raise InputError(_("A lexicon can have %d types.") % MAX_TYPES, field="typology")
    return header


def settings_update(*, by: Member, needs_approval: bool | None = None, **changes: Any) -> Lexicon:
    """Change `title`, `licence`, `authors`, `typology` or `fields`. Entries stay as they are."""
    by.require(Ability.CURATE)
    with writing(by.project) as lexicon:
        if needs_approval not in (None, lexicon.needs_approval):
            by.require(Ability.MANAGE)
            lexicon.needs_approval = bool(needs_approval)
        lexicon.header = described(lexicon.header, changes)
        return lexicon


def field_ensure(*, by: Member, name: str) -> None:
    """Add a project field of free text, unless there is one of this name."""
    by.require(Ability.CURATE)
    with writing(by.project) as lexicon:
        make_room(lexicon.header, [shape.Entry(headword=name, fields={name: ""})])


def make_room(header: shape.Header, entries: Iterable[shape.Entry]) -> list[str]:
    """Add the types and fields that imported entries use. Returns the new fields' names."""
    fields = {field.name: field for field in header.fields}
    known = set(fields)
    for entry in entries:
        if entry.type and (entry.type in header.typology or len(header.typology) < MAX_TYPES):
            subtypes = header.typology.setdefault(entry.type, [])
            if entry.subtype and entry.subtype not in subtypes and len(subtypes) < MAX_TYPES:
                subtypes.append(entry.subtype)
        for given in (entry.fields, *(sense.fields for sense in entry.senses)):
            for name in given:
                fields.setdefault(name, shape.Field(name=name))
    if len(fields) > shape.MAX_LIST:
        raise InputError(_("A lexicon can have %d fields of its own.") % shape.MAX_LIST)
    header.fields = list(fields.values())
    return [name for name in fields if name not in known]


def _names(names: Iterable[str]) -> list[str]:
    return distinct(filter(None, map(one_line, names)))

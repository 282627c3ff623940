"""Adding and changing entries."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec
from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from acquisition.languages import get_language
from lexicon.entries import shape
from lexicon.entries.differences import differences
from lexicon.entries.headwords import analyse, follow_edit
from lexicon.entries.reading import located
from lexicon.entries.validation import cleaned, converted, distinct
from lexicon.models import Comment, Entry, Lexicon, Mention, Revision
from lexicon.services.finding import KNOWN, entries_mentioning, entries_named, entry_get
from lexicon.services.storage import Change, in_batches, lexicon_of, store, writing
from workspace.errors import ConflictError, InputError
from workspace.models import Ability, Member, Project, User
from workspace.models.projects import ROLES_WITH

Action = Revision.Action
# Kept by the lexicon itself: whatever an edit says of them is ignored.
READ_ONLY = ("id", "merged_ids", "sources", "admissions")


class EditConflict(ConflictError):
    """Somebody else has changed the entry since the version that the edit started from."""


class AlreadyThere(ConflictError):
    def __init__(self, entry: Entry) -> None:
        super().__init__(
            _("“%(headword)s” (%(id)s) is already in the lexicon. Add a homograph if this differs.")
            % {"headword": entry.headword, "id": entry.uid}
        )
        self.entry = entry


def edited(document: shape.Entry, changes: Mapping[str, Any]) -> shape.Entry:
    """The document with some of its top-level parts replaced."""
    if not isinstance(changes, Mapping):
        raise InputError(_("An entry is a JSON object."))
    given = {name: value for name, value in changes.items() if name not in READ_ONLY}
    return cleaned(converted(msgspec.to_builtins(document) | given, shape.Entry))


def entry_create(*, by: Member, content: Mapping[str, Any], homograph: bool = False) -> Entry:
    by.require(Ability.CURATE)
    blank = shape.Entry(headword="", status=lexicon_of(by.project).first_status)
    document = edited(blank, content)
    document.key = ""
    if not located(document.headword, (component.form for component in document.components)):
        document.components = []
    analyse([document], get_language(by.project.language))
    with writing(by.project) as lexicon:
        _check_choices(by, lexicon, blank, document)
        same = entries_mentioning(by, [Mention.Kind.KEY], [document.key]).first()
        if same and not homograph:
            raise AlreadyThere(same)
        return store(lexicon, [Change(document)], Action.CREATED, by.user)[0]


def entries_add(*, by: Member, documents: Sequence[shape.Entry]) -> list[Entry]:
    """Add those of the entries whose key the lexicon does not know."""
    by.require(Ability.CURATE)
    documents = [cleaned(msgspec.structs.replace(each, id="")) for each in documents]
    analyse(documents, get_language(by.project.language))
    documents = distinct(documents, lambda document: document.key)
    added = []
    for some in in_batches(documents):
        batch = {document.key: document for document in some}
        with writing(by.project) as lexicon:
            known = Mention.objects.filter(project=by.project, kind__in=KNOWN, value__in=batch)
            for key in known.values_list("value", flat=True):
                batch.pop(key, None)
            for document in batch.values():
                document.status = lexicon.first_status
            added += store(lexicon, list(map(Change, batch.values())), Action.CREATED, by.user)
    return added


def entry_update(*, by: Member, entry: Entry, version: int, changes: Mapping[str, Any]) -> Entry:
    """Replace parts of the entry as it stood at `version`, unless it has changed since."""
    by.require(Ability.CURATE)
    before = revision_get(by=by, entry=entry, version=version).document
    document = edited(before, changes)
    # Analysing a headword may load a tagger, which must not happen inside the transaction.
    follow_edit(before, document, get_language(by.project.language))
    document.key = document.key or before.key
    with writing(by.project) as lexicon:
        row = unchanged_since(by, entry, version)
        _check_choices(by, lexicon, before, document)
        return _store_if_changed(lexicon, row, document, Action.EDITED, by.user)


def entry_amend(
    *, by: Member, entry: Entry, amend: Callable[[shape.Entry], None], detail: str = ""
) -> Entry:
    """Apply a small change, such as one more translation, to whatever the entry now says."""
    by.require(Ability.CURATE)
    with writing(by.project) as lexicon:
        row = live(by, entry)
        document = row.document
        amend(document)
        _check_choices(by, lexicon, row.document, document)
        return _store_if_changed(lexicon, row, document, Action.EDITED, by.user, detail)


def entry_amend_unattended(
    *, project: Project, entry_id: str, amend: Callable[[shape.Entry], None], detail: str
) -> None:
    """`entry_amend` for a change that follows from a decision. It follows the entry if merged."""
    with writing(project) as lexicon:
        merged = Mention.objects.filter(project=project, kind=Mention.Kind.MERGED, value=entry_id)
        rows = project.entries.filter(deleted=False).select_related("revision")
        row = rows.filter(uid=entry_id).first() or rows.filter(mentions__in=merged).first()
        if row:
            document = row.document
            amend(document)
            _store_if_changed(lexicon, row, document, Action.EDITED, None, detail)


def entry_revert(*, by: Member, entry: Entry, version: int, to: int) -> Entry:
    """Make an earlier version's content the newest. Merges and admissions stand."""
    by.require(Ability.CURATE)
    with writing(by.project) as lexicon:
        row = unchanged_since(by, entry, version)
        earlier = revision_get(by=by, entry=row, version=to).document
        document = edited(row.document, msgspec.to_builtins(earlier))
        detail = _("to version %d") % to
        return _store_if_changed(lexicon, row, document, Action.REVERTED, by.user, detail)


def entry_delete(*, by: Member, entry: Entry, version: int | None = None) -> Entry:
    by.require(Ability.CURATE)
    with writing(by.project) as lexicon:
        row = live(by, entry) if version is None else unchanged_since(by, entry, version)
        row.deleted = True
        return store(lexicon, [Change(row.document, row)], Action.DELETED, by.user)[0]


def entry_assign(*, by: Member, entry: Entry, username: str) -> Entry:
    by.require(Ability.CURATE)
    with writing(by.project) as lexicon:
        row = live(by, entry)
        row.assignee = editor_named(by, username)
        return store(lexicon, [Change(row.document, row)], Action.ASSIGNED, by.user, username)[0]


def comment_add(*, by: Member, entry: Entry, text: str) -> Comment:
    by.require(Ability.CURATE)
    if not 0 < len(text.strip()) <= shape.MAX_TEXT or "\0" in text:
        raise InputError(_("A comment has 1 to %d characters.") % shape.MAX_TEXT, field="text")
    return entry.comments.create(user=by.user, text=text.strip())


def comments_of(*, by: Member, entry: Entry) -> QuerySet[Comment]:
    by.require(Ability.CURATE)
    return entry.comments.select_related("user").order_by("pk")


def revisions_of(*, by: Member, entry: Entry) -> QuerySet[Revision]:
    """The entry's history, newest first."""
    by.require(Ability.CURATE)
    return by.project.revisions.filter(uid=entry.uid).select_related("user").order_by("-version")


def with_differences(revisions: Sequence[Revision]) -> Sequence[Revision]:
    """Set on some revisions of one entry their `differences` from the version before."""
    for first in revisions[:1]:
        same = Revision.objects.filter(project=first.project_id, uid=first.uid)
        earlier = same.filter(version__in=[each.version - 1 for each in revisions])
        documents = {each.version: each.document for each in earlier}
        for each in revisions:
            before = documents.get(each.version - 1)
            each.differences = differences(before, each.document) if before else []
    return revisions


def revision_get(*, by: Member, entry: Entry, version: int) -> Revision:
    if revision := revisions_of(by=by, entry=entry).filter(version=version).first():
        return revision
    raise Http404(_("The entry has no version %d.") % version)


def editors(by: Member) -> QuerySet[User]:
    """Those to whom an entry can be assigned."""
    members = by.project.members.filter(role__in=ROLES_WITH[Ability.CURATE])
    return User.objects.filter(memberships__in=members).order_by("username")


def editor_named(by: Member, username: str) -> User | None:
    user = editors(by).filter(username=username).first()
    if username and not user:
        cause = _("“%s” is not a lexicographer or manager of this project.") % username
        raise InputError(cause, field="assignee")
    return user


def live(by: Member, entry: Entry) -> Entry:
    """The entry as it now stands. Call it while `writing`."""
    row = entry_get(by=by, entry_id=entry.uid)
    if row.deleted:
        raise ConflictError(_("“%s” has been deleted or merged. Restore it first.") % row.headword)
    return row


def unchanged_since(by: Member, entry: Entry, version: int) -> Entry:
    row = live(by, entry)
    if revision_get(by=by, entry=row, version=version).json != row.revision.json:
        raise EditConflict(
            _("“%(headword)s” has changed since version %(version)d, and is now at %(now)d.")
            % {"headword": row.headword, "version": version, "now": row.version}
        )
    return row


def check_typology(lexicon: Lexicon, before: shape.Entry, document: shape.Entry) -> None:
    """A newly given type or field must be the project's. Old values stay when settings change."""
    header = lexicon.header
    choices = {field.name: field.choices for field in header.fields}
    checks = [(_("type"), document.type, before.type, list(header.typology))]
    if document.type in header.typology:
        old = before.subtype if before.type == document.type else ""
        checks.append((_("subtype"), document.subtype, old, header.typology[document.type]))
    elif document.subtype != before.subtype:
        checks.append((_("subtype"), document.subtype, "", []))
    for name, value in document.fields.items():
        checks.append((_("field"), name, name * (name in before.fields), list(choices)))
        if choices.get(name):
            checks.append((name, value, before.fields.get(name, ""), choices[name]))
    for what, value, old, allowed in checks:
        if value and value != old and value not in allowed:
            raise InputError(
                _("There is no %(what)s “%(value)s” in the lexicon's settings, only: %(allowed)s.")
                % {"what": what, "value": value, "allowed": ", ".join(allowed) or _("none")}
            )


def _check_choices(by: Member, lexicon: Lexicon, before: shape.Entry, new: shape.Entry) -> None:
    check_typology(lexicon, before, new)
    targets = {each.target for each in new.relations} - {each.target for each in before.relations}
    if targets and (missing := targets - set(entries_named(by, targets))):
        raise InputError(_("There is no entry %s to relate to.") % min(missing), field="relations")


def _store_if_changed(
    lexicon: Lexicon,
    row: Entry,
    document: shape.Entry,
    action: Action,
    user: User | None,
    detail: str = "",
) -> Entry:
    document = cleaned(document)
    if document == row.document:
        return row
    return store(lexicon, [Change(document, row)], action, user, detail)[0]

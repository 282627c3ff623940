"""Merging and splitting entries, and changing many at once."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from lexicon.entries.combining import merged, split, unmerged
from lexicon.entries.headwords import own_keys
from lexicon.entries.validation import cleaned
from lexicon.models import Comment, Entry, Lexicon, Revision
from lexicon.services.checks import entries_tell_apart
from lexicon.services.entries import check_typology, edited, editor_named, live, unchanged_since
from lexicon.services.finding import entries_get, entries_visible, entry_get, successors
from lexicon.services.storage import Change, in_batches, lexicon_of, store, writing
from workspace.errors import InputError
from workspace.models import Ability, Member

Action = Revision.Action
MAX_BULK = 5_000


def entries_merge(*, by: Member, entry: Entry, others: Sequence[Entry]) -> Entry:
    """Move the others' senses, evidence and comments into the entry, which succeeds them."""
    by.require(Ability.CURATE)
    if not others or len({each.pk for each in (entry, *others)}) <= len(others):
        raise InputError(_("Choose two or more different entries to merge."))
    with writing(by.project) as lexicon:
        row = live(by, entry)
        for other in (live(by, each) for each in others):
            document = cleaned(merged(row.document, other.document))
            other.deleted = True
            into, taken = _("into “%s”") % row.headword, _("with “%s”") % other.headword
            store(lexicon, [Change(other.document, other)], Action.MERGED, by.user, into)
            store(lexicon, [Change(document, row)], Action.MERGED, by.user, taken)
            row.expressions.add(*other.expressions.all())
            Comment.objects.filter(entry=other).update(entry=row)
        return row


def entry_restore(*, by: Member, entry: Entry) -> Entry:
    """Bring back a deleted entry, or a merged one together with what its successor got from it."""
    by.require(Ability.CURATE)
    with writing(by.project) as lexicon:
        row = entry_get(by=by, entry_id=entry.uid)
        if not row.deleted:
            return row
        if successor := successors(by, [row.uid]).get(row.uid):
            kept = entry_get(by=by, entry_id=successor)
            history = by.project.revisions.filter(uid=kept.uid).order_by("-version")
            versions = (revision.document for revision in history)
            before = next((d for d in versions if row.uid not in d.merged_ids), kept.document)
            document = cleaned(unmerged(kept.document, row.document, before))
            detail = _("from “%s”") % row.headword
            store(lexicon, [Change(document, kept)], Action.SPLIT, by.user, detail)
            kept.expressions.remove(*row.expressions.exclude(key__in=own_keys(document)))
        row.deleted = False
        return store(lexicon, [Change(row.document, row)], Action.RESTORED, by.user)[0]


def entry_split(*, by: Member, entry: Entry, version: int, senses: Collection[str]) -> Entry:
    """Move some senses into a new homograph, which is returned."""
    by.require(Ability.CURATE)
    with writing(by.project) as lexicon:
        row = unchanged_since(by, entry, version)
        stays, leaves = map(cleaned, split(row.document, senses))
        if not (stays.senses and leaves.senses):
            raise InputError(_("Choose some of the senses, but not all."), field="senses")
        changes = [Change(stays, row), Change(leaves)]
        homograph = store(lexicon, changes, Action.SPLIT, by.user)[1]
        homograph.expressions.add(*row.expressions.all())
        entries_tell_apart(by=by, entries=[row, homograph])
        return homograph


def entries_bulk_edit(*, by: Member, ids: Sequence[str], changes: Mapping[str, Any]) -> int:
    """Set `status`, `pos`, `type`, `subtype`, some `fields`, `assignee` or `deleted` on many.

    Everything is checked before anything is written. Returns how many entries changed.
    """
    by.require(Ability.CURATE)
    if not 0 < len(ids) <= MAX_BULK:
        raise InputError(_("Choose from 1 to %s entries.") % f"{MAX_BULK:,}", field="ids")
    rows = entries_visible(by, with_deleted=True).select_related("revision")
    found = entries_get(by=by, ids=ids)
    content = {
        name: value for name, value in changes.items() if name not in ("assignee", "deleted")
    }
    assignee = editor_named(by, changes.get("assignee", ""))

    def changed(row: Entry, lexicon: Lexicon) -> Change:
        before = row.document
        given = content | {"fields": before.fields | content.get("fields", {})}
        if given.get("type", before.type) != before.type:
            given.setdefault("subtype", "")
        document = edited(before, given)
        check_typology(lexicon, before, document)
        return Change(document, row)

    settings = lexicon_of(by.project)
    for row in found:
        changed(row, settings)
    action = {True: Action.DELETED, False: Action.RESTORED, None: Action.EDITED}[
        changes.get("deleted")
    ]
    count = 0
    for some in in_batches(found):
        with writing(by.project) as lexicon:
            batch = list(rows.filter(pk__in=[row.pk for row in some]))
            merged_away = successors(by, (row.uid for row in batch))
            writes = []
            for row in batch:
                change, state = changed(row, lexicon), (row.document, row.deleted, row.assignee_id)
                row.deleted = changes.get("deleted", row.deleted)
                if "assignee" in changes:
                    row.assignee = assignee
                now = (change.document, row.deleted, row.assignee_id)
                if now != state and row.uid not in merged_away:
                    writes.append(change)
            count += len(store(lexicon, writes, action, by.user, _("in bulk")))
    return count

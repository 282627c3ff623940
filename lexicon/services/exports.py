"""Exporting the lexicon or one of its releases, in flat memory."""

import hashlib
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _

from lexicon.entries import shape
from lexicon.entries.validation import statuses_named
from lexicon.formats import Format, format_named, writing
from lexicon.models import Release
from lexicon.services.blindness import entries_seen, hidden_entries
from lexicon.services.finding import entries_visible, of_type
from lexicon.services.releases import release_get, released_entries
from lexicon.services.settings import header_of
from lexicon.services.storage import lexicon_of
from workspace.errors import InputError
from workspace.files import staged
from workspace.models import Member

ROWS_AT_ONCE = 500


@dataclass
class Selection:
    """The entries that an export will hold."""

    header: shape.Header
    rows: QuerySet[Any]
    count: int
    left_out: int
    whole_release: Release | None
    state: object  # differs whenever the export would


def export_select(
    *, by: Member, status: Sequence[str] = (), type: Sequence[str] = (), release: str = ""
) -> Selection:
    """Approved entries, or all of a release's, unless `status` asks for others."""
    types = [name for name in type if name]
    statuses = statuses_named(status) if any(status) or not release else list(shape.STATUSES)
    rows: QuerySet[Any]
    if release:
        chosen = release_get(by=by, name=release)
        header, rows = chosen.header, released_entries(by=by, release=chosen)
        total, state = chosen.entry_count + chosen.left_out, [chosen.pk, chosen.header_json]
    else:
        chosen, lexicon, rows = None, lexicon_of(by.project), entries_visible(by)
        header, total = header_of(lexicon), rows.count()
        state = [by.project.pk, lexicon.changes, header.title, hidden_entries(by)]
    rows = of_type(rows.filter(status__in=statuses), types).order_by("sort_key")
    count = rows.count()
    whole = chosen if chosen and count == chosen.entry_count else None
    return Selection(header, rows, count, total - count, whole, (state, statuses, types))


def export_response(
    request: HttpRequest, by: Member, selection: Selection, name: str
) -> HttpResponseBase:
    """The download that the page's button and the API both give."""
    chosen = format_named(name)
    if chosen.needs_entries and not selection.count:
        raise InputError(_("%s needs at least one entry, and none is chosen.") % chosen.title)
    etag = (
        f'W/"{hashlib.blake2b(repr((name, selection.state)).encode(), digest_size=12).hexdigest()}"'
    )
    response: HttpResponseBase | None = get_conditional_response(request, etag=etag)
    if response is None:
        entries_seen(by)
        chunks = export_chunks(selection, chosen)
        # A refusal, such as a cell too long for Excel, must come before the status line.
        response = StreamingHttpResponse(chain([next(chunks, b"")], chunks), chosen.media_type)
        title = f"{selection.header.title} {selection.header.release}".replace(".", "-")
        filename = f"{slugify(title, allow_unicode=True) or 'lexicon'}.{chosen.extension}"
        response["Content-Disposition"] = content_disposition_header(True, filename) or ""
    response["ETag"], response["Cache-Control"] = etag, "private, no-cache"
    response["X-Entries"], response["X-Entries-Left-Out"] = selection.count, selection.left_out
    return response


def export_chunks(selection: Selection, chosen: Format) -> Iterator[bytes]:
    if selection.whole_release is None:
        yield from _written(selection, chosen)
        return
    # Kept, so that not even a later version of a writer changes a release's export.
    path = selection.whole_release.folder / chosen.name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with staged(path) as draft, draft.open("wb") as file:
            file.writelines(_written(selection, chosen))
    with path.open("rb") as stream:
        while chunk := stream.read(writing.CHUNK_BYTES):
            yield chunk


def _written(selection: Selection, chosen: Format) -> Iterator[bytes]:
    # One query into a file: a writer's passes all see the same entries, and a slow download
    # holds no database connection.
    with tempfile.TemporaryFile() as spool:
        documents = selection.rows.values_list("revision__json", flat=True)
        spool.writelines(f"{json}\n".encode() for json in documents.iterator(ROWS_AT_ONCE))

        def entries() -> Iterator[shape.Entry]:
            position = 0
            # Each pass keeps its own place, since one may start inside another.
            while spool.seek(position) == position and (
                lines := spool.readlines(writing.CHUNK_BYTES)
            ):
                position = spool.tell()
                yield from map(shape.decode, lines)

        yield from writing.write(writing.Lexicon(selection.header, entries), chosen.name)

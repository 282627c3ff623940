"""Cursors over a unique, ordered column of any type, such as the binary sort key."""

from typing import Any

from django.db.models import QuerySet
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from lexicon.services.finding import in_full
from workspace.api.pagination import CursorPagination


class KeyPagination(CursorPagination):
    def size(self, request: Request) -> int:
        return self.get_page_size(request) or 1

    def position(self, request: Request) -> bytes:
        try:
            return bytes.fromhex(request.query_params.get(self.cursor_query_param, ""))
        except ValueError:
            raise NotFound(self.invalid_cursor_message) from None

    def continue_after(self, request: Request, position: bytes | None) -> None:
        url, name = request.build_absolute_uri(), self.cursor_query_param
        self.next_url = replace_query_param(url, name, position.hex()) if position else None

    def get_next_link(self) -> str | None:
        return self.next_url

    def entries(
        self, request: Request, rows: QuerySet[Any], *, by_change: bool = False
    ) -> list[Any]:
        """A page in alphabetical order, or in the order of the latest changes."""
        size, position = self.size(request), self.position(request)
        if by_change:
            rows = rows.filter(revision__gt=int.from_bytes(position[:7])).order_by("revision")
        else:
            rows = rows.filter(sort_key__gt=position).order_by("sort_key")
        found = in_full(rows[: size + 1], "assignee")
        last = found[size - 1] if len(found) > size else None
        key = last and (last.revision_id.to_bytes(7) if by_change else bytes(last.sort_key))
        self.continue_after(request, key)
        return found[:size]

"""Sending a file as it is written."""

from collections.abc import Iterable
from itertools import chain, islice

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


def download(chunks: Iterable[bytes], name: str, content_type: str) -> StreamingHttpResponse:
    rest = iter(chunks)
    # A writer's refusal must come before the status line.
    content = chain(list(islice(rest, 1)), rest)
    disposition = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(content, content_type, headers=disposition)

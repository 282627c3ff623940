"""JSON bodies, within limits."""

import io
import json
from collections.abc import Mapping
from typing import IO, Any

from django.conf import settings
from rest_framework import parsers
from rest_framework.exceptions import ParseError


class JSONParser(parsers.JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        body = stream.read(limit + 1)
        if len(body) > limit:
            raise ParseError(f"A JSON body can be at most {limit // 1024**2} MB.")
        try:
            data = super().parse(io.BytesIO(body), media_type, parser_context)
            # Escapes can spell a lone surrogate or a NUL, which the databases cannot store.
            text = json.dumps(data, ensure_ascii=False).encode() if b"\\u" in body else b""
        except RecursionError:
            raise ParseError("The JSON is nested too deeply.") from None
        except UnicodeEncodeError:
            raise ParseError("The JSON holds half of a surrogate pair.") from None
        if b"\\u0000" in text.replace(b"\\\\", b""):
            raise ParseError("The JSON holds a NUL character.")
        return data

"""What the OpenAPI description says of every endpoint."""

from typing import Any

from drf_spectacular import openapi

from workspace.api.errors import ErrorSerializer

REFUSALS = {
    "400": "The request cannot be used as it stands.",
    "401": "No valid token or session.",
    "403": "The caller's role or token does not allow this.",
    "404": "It does not exist, or the caller is not a member of its project.",
    "409": "Another change, or the current state, rules this out.",
    "413": "The upload is too large.",
    "415": "The body is neither JSON nor a form.",
    "429": "Too many uploads within a minute.",
    "503": "The database is busy or out of reach. Trying again may help.",
}


class AutoSchema(openapi.AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            error = self.resolve_serializer(ErrorSerializer(), "response").ref
            for status, description in REFUSALS.items():
                content = {"application/json": {"schema": error}}
                operation["responses"].setdefault(
                    status, {"description": description, "content": content}
                )
        return operation

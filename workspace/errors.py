"""Refusals that pages, the API and commands all show to the user as they stand."""


class UserError(Exception):
    """Something the user can put right. The message says what, and how."""

    status = 400


class InputError(UserError):
    """A file or a value that cannot be used. `field` names the form or API field it came from."""

    def __init__(
        self, cause: str, file: str | None = None, line: int | None = None, field: str | None = None
    ) -> None:
        super().__init__(cause, file, line, field)
        self.cause, self.file, self.line, self.field = cause, file, line, field

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else ""]))
        return f"{place}: {self.cause}" if place else self.cause


class ConflictError(UserError):
    """The request was sound, but somebody else's change or the current state rules it out."""

    status = 409

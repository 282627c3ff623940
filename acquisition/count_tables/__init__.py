"""N-gram counts made elsewhere, such as those of Web 1T and Google Books."""

import re

from workspace.errors import InputError
from workspace.wording import gettext as _

MAX_COUNT = 10**15
MAX_NAME = 40


def column_suffix(name: str) -> str:
    """A table's name as it ends the names of columns: `pmi_google_books`."""
    return "_".join(re.findall(r"[^\W_]+", name.lower()))[:MAX_NAME] or "counts"


def checked_size(words: int | None) -> int | None:
    if words is not None and not 0 < words <= MAX_COUNT:
        raise InputError(
            _("the number of words must be from 1 to {most:,}", most=MAX_COUNT), field="words"
        )
    return words

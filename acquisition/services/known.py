"""What later stages know of expressions, handed to this stage as plain keys."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import polars as pl

from workspace.models import Member


@dataclass(frozen=True)
class KeySource:
    """`keys` is called again only when `version`, which must be cheap, gives another value.

    Both get the member who is looking, so that blindness can hold.
    """

    keys: Callable[[Member], pl.Series]
    version: Callable[[Member], Hashable]


# Filled from the later stages' `subscriptions` modules, under "judged" and "in_lexicon".
KEY_SOURCES: dict[str, KeySource] = {}

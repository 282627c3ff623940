"""A table's query as it is spelled in a URL, for pages and the API alike."""

import math
from collections.abc import Mapping

from acquisition.candidates.table import TableQuery
from workspace.errors import InputError
from workspace.wording import gettext as _


def table_query(parameters: Mapping[str, str]) -> TableQuery:
    """`ordering`, `search`, `pos`, `length`, and `min_` or `max_` before any column of figures."""
    given = {name: text for name in parameters if (text := parameters[name].strip())}

    def bounds(prefix: str) -> dict[str, float]:
        named = (name for name in given if name.startswith(prefix))
        return {name.removeprefix(prefix): _number(name, given[name]) for name in named}

    return TableQuery(
        ordering=given.get("ordering", ""),
        search=given.get("search", ""),
        pos=given.get("pos", ""),
        length=_number("length", given["length"]) if "length" in given else None,
        minimum=bounds("min_"),
        maximum=bounds("max_"),
    )


def _number(name: str, text: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise InputError(
        _("{name} should be a number such as 2.5, not “{text}”", name=name, text=text), field=name
    )

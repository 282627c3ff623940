"""What the columns of a vertical file hold."""

import re
from collections.abc import Callable, Sequence

from acquisition.readers.tagmaps import UNIVERSAL_TAGS
from workspace.errors import InputError
from workspace.wording import gettext as _

VERTICAL_ROLES = {
    "word": "Word",
    "lemma": "Lemma",
    "lempos": "Lemma with a suffix (lempos)",
    "xpos": "Tag",
    "upos": "Universal tag",
    "feats": "Features",
    "id": "Number in the sentence",
    "head": "Head's number",
    "deprel": "Dependency relation",
    "ignore": "Ignore",
}
LEMPOS_SUFFIX = r"(.)-[a-z]$"
_ALIASES = {
    **dict.fromkeys(("form", "token", "surface"), "word"),
    **dict.fromkeys(("tag", "pos"), "xpos"),
    **dict.fromkeys(("-", "_"), "ignore"),
}


def _role_named(name: str) -> str:
    name = name.strip().lower()
    return _ALIASES.get(name, name)


def header_roles(row: Sequence[str]) -> list[str]:
    """The roles that a first row names, or none if it is a word like the rest."""
    roles = [role if role in VERTICAL_ROLES else "ignore" for role in map(_role_named, row)]
    named = [role for role in roles if role != "ignore"]
    is_header = "word" in named and len(set(named)) == len(named) > 1
    return roles if is_header else []


def check_roles(roles: Sequence[str]) -> list[str]:
    """Roles as a user gave them, under their own names."""
    roles = list(map(_role_named, roles))
    used = ["lemma" if role == "lempos" else role for role in roles if role != "ignore"]
    if unknown := [role for role in roles if role not in VERTICAL_ROLES]:
        cause = _(
            "a column cannot be “{unknown}”; choose from {names}",
            unknown=unknown[0],
            names=", ".join(VERTICAL_ROLES),
        )
    elif repeated := [role for role in used if used.count(role) > 1]:
        cause = _("only one column can be the {repeated}", repeated=repeated[0])
    elif roles and "word" not in roles:
        cause = _("one column must be the word")
    else:
        return roles
    raise InputError(cause, field="vertical_columns")


def guess_roles(rows: list[list[str]]) -> list[str]:
    """The role of each column, from a sample of rows that are all as wide."""
    columns = list(zip(*rows, strict=True))
    roles = ["ignore"] * len(columns)

    def assign(role: str, share: Callable[[Sequence[str]], float], least: float) -> int | None:
        free = [index for index, taken in enumerate(roles) if taken == "ignore"]
        # Rounded, so that the first of two nearly equal columns wins.
        best = max(free, key=lambda index: round(share(columns[index]), 1), default=None)
        if best is None or share(columns[best]) < least:
            return None
        roles[best] = role
        return best

    def matching(pattern: str) -> Callable[[Sequence[str]], float]:
        return lambda values: sum(bool(re.search(pattern, v)) for v in values) / len(values)

    def counting(values: Sequence[str]) -> float:
        numbers = [int(v) if v.isdecimal() and len(v) < 9 else -9 for v in values]
        steps = zip([0, *numbers], numbers, strict=False)
        return sum(after in (before + 1, 1) for before, after in steps) / len(values)

    numbered = assign("id", counting, 0.95) is not None
    words = columns[assign("word", lambda values: 1, 0) or 0]

    def like_words(values: Sequence[str]) -> float:
        pairs = [(w.lower(), v.lower()) for w, v in zip(words, values, strict=True) if w.isalpha()]
        alike = sum(v in ("<unknown>", w) or w[:2] == v[:2] for w, v in pairs)
        return alike / (len(pairs) or 1)

    def lemma_share(values: Sequence[str]) -> float:
        # A column of lower-cased words is as like the words, but is no lemma.
        lowered = all(v == w.lower() for w, v in zip(words, values, strict=True))
        return like_words(values) * (0.55 if lowered else 1)

    lemma = assign("lemma", lemma_share, 0.45)
    if lemma is not None and matching(LEMPOS_SUFFIX)(columns[lemma]) > 0.7:
        roles[lemma] = "lempos"
    elif lemma is not None and _more_like_forms(columns[lemma], words):
        roles[roles.index("word")], roles[lemma] = "lemma", "word"
    parsed = numbered or len(columns) > 4
    parsed = parsed and assign("head", matching(r"^\d+$"), 0.95) is not None
    assign("upos", matching(f"^({'|'.join(UNIVERSAL_TAGS)})$"), 0.99)
    assign("feats", matching(r"\w=\w"), 0.3)

    def tag_share(values: Sequence[str]) -> float:
        return like_words(values) < 0.45 and matching(r"[^\d_]")(values) > 0.5

    if parsed:
        after_head = columns[roles.index("head") + 1 :][:1]
        assign("deprel", lambda values: any(values is column for column in after_head), 1)
    assign("xpos", tag_share, 1)
    return roles


def _more_like_forms(later: Sequence[str], first: Sequence[str]) -> bool:
    """Forms are more varied than their lemmas, and have the capitals that start sentences."""
    capitals = [sum(value[:1].isupper() for value in column) for column in (later, first)]
    return len(set(later)) > len(set(first)) and capitals[0] > capitals[1]

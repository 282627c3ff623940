"""Views of an entry that pages and exporters share."""

import re
from collections.abc import Iterable, Iterator, Sequence

from lexicon.entries.shape import Entry, Example, Role, Sense

GAP = "…"
_ROLE = re.compile(r"(?:(?P<name>[^:]*): )?(?P<words>[^\[]*)(?:\[(?P<semantic_class>.*)\])?")


def pieces(text: str, spans: Iterable[Sequence[int]]) -> Iterator[tuple[str, bool]]:
    """The text cut at its highlights, each piece with whether it is highlighted."""
    reached = 0
    for start, end in spans:
        if start > reached:
            yield text[reached:start], False
        yield text[start:end], True
        reached = end
    if reached < len(text):
        yield text[reached:], False


def located(text: str, words: Iterable[str]) -> list[tuple[int, int]]:
    """Where each of the words stands in the text, in order; empty if one is missing."""
    spans, reached = [], 0
    for word in words:
        start = text.find(word, reached)
        if start < 0:
            return []
        reached = start + len(word)
        spans.append((start, reached))
    return spans


def slot_spans(entry: Entry) -> list[tuple[int, int]]:
    spans = located(entry.headword, (component.form for component in entry.components))
    return [span for span, part in zip(spans, entry.components, strict=False) if part.slot]


def implied_sense_id(entry_id: str) -> str:
    return "s" + entry_id[1:]


def senses_with_examples(entry: Entry) -> list[tuple[Sense, list[Example]]]:
    """For formats in which examples belong to senses, so that every entry needs one."""
    senses = entry.senses or [Sense(id=implied_sense_id(entry.id))]
    first = senses[0].id
    return [
        (sense, [example for example in entry.examples if (example.sense or first) == sense.id])
        for sense in senses
    ]


def other_forms(entry: Entry) -> list[str]:
    """The variants that can stand as written forms: contiguous, and not just in another case."""
    forms = {entry.headword.casefold(): entry.headword}
    for variant in entry.variants:
        if GAP not in variant.form:
            forms.setdefault(variant.form.casefold(), variant.form)
    return list(forms.values())[1:]


def frame_text(frame: Iterable[Role]) -> str:
    """A valency frame on one line: "agent: NP [human] + (theme: PP about)"."""
    roles = []
    for role in frame:
        semantic_class = role.semantic_class and f"[{role.semantic_class}]"
        filler = " ".join(filter(None, [role.category, role.preposition, semantic_class]))
        text = ": ".join(filter(None, [role.name, filler]))
        roles.append(f"({text})" if role.optional else text)
    return " + ".join(roles)


def frame_of(text: str) -> list[Role]:
    """The frame that `frame_text` wrote."""
    roles = []
    for written in filter(None, text.split(" + ")):
        optional = written.startswith("(") and written.endswith(")")
        found = _ROLE.fullmatch(written[1:-1] if optional else written)
        parts = found.groupdict("") if found else {"words": written}
        category, _, preposition = parts.pop("words").strip().partition(" ")
        roles.append(Role(category=category, preposition=preposition, optional=optional, **parts))
    return roles


def frequency_text(entry: Entry) -> str:
    return "; ".join(f"{each.corpus}: {each.count}" for each in entry.frequencies)


def is_blank(sense: Sense) -> bool:
    return sense == Sense(id=sense.id, source_id=sense.source_id)

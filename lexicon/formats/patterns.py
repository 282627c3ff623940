"""Entries as patterns for other tools' matchers: spaCy's and the mwetoolkit's."""

from collections.abc import Iterator
from typing import Any

from lexicon.entries.reading import other_forms
from lexicon.entries.shape import Component, Entry, encode
from lexicon.formats.writing import Lexicon

MAX_SLOT_WORDS = 3
MAX_GAP_WORDS = 3


def write_spacy(lexicon: Lexicon) -> Iterator[bytes]:
    """Patterns for spaCy's entity and span rulers, on written forms: no model is needed."""
    for entry in lexicon.entries():
        phrases = [] if any(part.slot for part in entry.components) else [entry.headword]
        # A phrase is cut by the reader's own tokenizer, so it also fits "x-ray" and "don't".
        for pattern in (_token_pattern(entry), *phrases, *other_forms(entry)):
            yield encode({"label": entry.type or "MWE", "pattern": pattern, "id": entry.id}) + b"\n"


def _token_pattern(entry: Entry) -> list[dict[str, Any]]:
    components = _components(entry)
    gap = min(entry.flexibility.gap, MAX_GAP_WORDS) if entry.flexibility else 0
    attested = [variant.form.lower().replace("… ", "").split() for variant in entry.variants]
    fixed = _fixed(components)
    in_order = not (entry.flexibility and entry.flexibility.reorders)
    attested = [words for words in attested if in_order and len(words) == len(fixed)]
    # A slot at either end is outside the expression.
    inner = components[components.index(fixed[0]) :]
    pattern: list[dict[str, Any]] = []
    position, after_slot = 0, False
    for component in inner:
        if component is not fixed[position]:
            after_slot = True
            continue
        if after_slot:
            pattern.append({"IS_PUNCT": False, "OP": f"{{1,{MAX_SLOT_WORDS}}}"})
        elif gap and pattern:
            pattern.append({"IS_PUNCT": False, "OP": f"{{0,{gap}}}"})
        forms = {component.form.lower(), *(words[position] for words in attested)}
        pattern.append({"LOWER": {"IN": sorted(forms)}})
        position, after_slot = position + 1, False
        if position == len(fixed):
            break
    return pattern


def write_mwetoolkit(lexicon: Lexicon) -> Iterator[str]:
    from acquisition.candidate_files.mwetoolkit import DictEntry, Word, dict_xml

    return dict_xml(
        DictEntry(
            entry.id,
            [Word(c.form, c.lemma or c.form, c.pos or None) for c in _fixed(_components(entry))],
            {each.corpus: each.count for each in entry.frequencies},
        )
        for entry in lexicon.entries()
    )


def _components(entry: Entry) -> list[Component]:
    return entry.components or [Component(form=word) for word in entry.headword.split()]


def _fixed(components: list[Component]) -> list[Component]:
    return [component for component in components if not component.slot] or components

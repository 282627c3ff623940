"""Mending words that were hyphenated at the end of a line."""

import re
from collections import Counter

from acquisition.analysis.dictionary import dictionary_for
from acquisition.languages import Language
from workspace.text import normalise

_BROKEN = re.compile(r"(?<!\w)(\w++)[-\u2010][ \t]*\n\s*(\w+)")
_WORD = re.compile(r"\w+(?:-\w+)?")
_SOFT_BREAK = re.compile(r"\xad[ \t]*\n\s*")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬆ": "st"})


def mend(paragraphs: list[str], language: Language) -> list[str]:
    """One document's paragraphs in normalised Unicode, with their broken words made whole."""
    paragraphs = [
        normalise(text if text.isascii() else _SOFT_BREAK.sub("", text).translate(_LIGATURES))
        for text in paragraphs
    ]
    if not language.spaced:
        return paragraphs
    if not any(_BROKEN.search(text) for text in paragraphs if "\n" in text):
        return paragraphs
    spellings = Counter(word for text in paragraphs for word in _WORD.findall(text.lower()))
    knows = dictionary_for(language).knows

    def rejoin(match: re.Match[str]) -> str:
        start, end = match.groups()
        solid, hyphenated = start + end, f"{start}-{end}"
        # The document's own spelling elsewhere is the best witness, then the dictionary.
        if spellings[solid.lower()] != spellings[hyphenated.lower()]:
            return max(solid, hyphenated, key=lambda word: spellings[word.lower()])
        if not solid.isalpha() or (end[0].isupper() and not solid.isupper()):
            return hyphenated
        if knows(solid) and not knows(hyphenated):
            return solid
        if language.compounding:  # "Ein- und Ausgang"
            return f"{start}- {end}" if end in language.stop_words else solid
        return hyphenated if knows(start) and knows(end) and len(end) > 2 else solid

    return [_BROKEN.sub(rejoin, text) for text in paragraphs]

"""Sentences of the pure cores, translated when they are part of the site and English otherwise."""

from collections.abc import Callable

_translate: Callable[[str], str] = str


def translate_with(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def gettext(sentence: str, /, **values: object) -> str:
    """`values` fill the sentence's `{fields}`. Without any, its braces stay as they are."""
    translated = _translate(sentence)
    return translated.format(**values) if values else translated


def gettext_noop(sentence: str) -> str:
    """Marks a sentence in a table. It goes through `gettext` where it is used."""
    return sentence

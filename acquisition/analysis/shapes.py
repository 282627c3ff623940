"""The tags that a word's characters settle, in any language."""

import regex

from acquisition.analysis.tokeniser import is_address, is_emoticon

_is_punctuation = regex.compile(r"[[\p{P}`<>=~^|]--[%§#&@/]]+", regex.VERSION1).fullmatch
_is_number = regex.compile(r"\p{N}+([-.,:/]\p{N}+)*").fullmatch


def tag_by_shape(word: str) -> str | None:
    if word.isalpha():
        return None
    if is_address(word) or (word[0] == "#" and word[1:2].isalpha()):
        return "X"
    if _is_number(word):
        return "NUM"
    if word == "&":
        return "CCONJ"
    if is_emoticon(word):
        return "SYM"
    if _is_punctuation(word):
        return "PUNCT"
    return None if any(map(str.isalnum, word)) else "SYM"

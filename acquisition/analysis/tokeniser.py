"""From a paragraph to sentences of words, by the language's profile."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from acquisition.corpus.tokens import MAX_WORD_CHARACTERS
from acquisition.languages import Language
from workspace.errors import InputError
from workspace.wording import gettext as _

# Text without punctuation, such as a transcript, is cut into stretches of this many words.
MAX_RAW_SENTENCE_WORDS = 500

_LETTER = r"[\p{L}\p{M}\p{N}\u200c\u200d]"
_EMOJI = r"(?:\p{Extended_Pictographic}|\p{Regional_Indicator})"
_ADDRESS = r"""(?:https?://|www\.)[^\s<>"”]*[\w/=#]|\w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)+|@\w+"""
_EMOTICON = r"[:;=][-'^]?[()DPpOo/|*]+|<3+|\^_*\^|-_-|xD|XD"
_TOKEN = regex.compile(
    rf"""{_ADDRESS}
    | \#\p{{L}}\w*
    | (?:\p{{L}}\.){{2,}}+(?!\p{{L}})
    | ^\.\d+(?!\w)
    | __\w+?__(?!\w)
    | (?:[Cc]\+\+|[CF]\#)(?!\w)
    | {_LETTER}+(?:(?:
        [-\u2010\u2011'’·׳״] | _+ | (?<=\d)[.,:/](?=\d) | (?<=\p{{Lu}})&(?=\p{{Lu}})
        | (?<=[\p{{Ll}}\d])\.(?=\p{{Ll}}\w)
      ){_LETTER}+)*
    | (?=\P{{ASCII}}){_EMOJI}(?:[\p{{M}}\p{{Emoji_Modifier}}\p{{Regional_Indicator}}]|\u200d.)*
    | [.!?…。！？]+ | (\S)\1*""",
    regex.VERBOSE,
)
is_address = regex.compile(_ADDRESS).fullmatch
is_emoticon = regex.compile(rf"{_EMOTICON}|{_EMOJI}.*").fullmatch
_is_ascii_emoticon = regex.compile(_EMOTICON).fullmatch
_is_terminal = regex.compile(r"[\p{Sentence_Terminal}…]+").fullmatch
_is_closer = regex.compile(r"""[\p{Pe}\p{Pf}"'“_*]+""").fullmatch
_HASHTAG_WORDS = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\d+")
_LONGEST_SPLIT = 100
_UNSPACED_STOPS = "。！？"


class Piece(NamedTuple):
    """A word as the text has it. The fields are those of a block."""

    word: str
    space_after: bool = False
    surface: str | None = None


Sentence = list[Piece]


class Tokeniser:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._abbreviations = frozenset(language.abbreviations)
        self._clitics = tuple(language.clitics)
        # Text repeats what stands between its spaces, so each such chunk is split only once.
        self._chunk = lru_cache(maxsize=2**18)(self._split_chunk)

    def sentence_texts(self, paragraph: str) -> Iterator[str]:
        return map(text_of, self.sentences(paragraph))

    def sentences(self, paragraph: str) -> Iterator[Sentence]:
        sentence: Sentence = []
        chunks = paragraph.split() if self.language.spaced else _unspaced_chunks(paragraph)
        ending = None
        for chunk in chunks:
            pieces, next_ending = self._chunk(chunk)
            if ending and next_ending is None and _is_closer(chunk) and chunk not in "\"'“":
                next_ending = ending  # a bracket or guillemet set off by a space
            elif (ending and self._starts_sentence(ending, pieces[0].word)) or (
                len(sentence) >= MAX_RAW_SENTENCE_WORDS
            ):
                yield sentence
                sentence = []
            sentence += pieces
            ending = next_ending
        if sentence:
            yield sentence

    def _starts_sentence(self, ending: str, word: str) -> bool:
        if ending == "abbreviation":
            return word.istitle() and len(word) > 1 and word.lower() in self.language.stop_words
        return ending == "stop" or not word[0].islower()

    def _split_chunk(self, chunk: str) -> tuple[Sentence, str | None]:
        """The chunk's words, and how sure its end is to be a sentence's."""
        if len(chunk) > MAX_WORD_CHARACTERS:
            raise InputError(
                _(
                    "“{chunk}…” has over {most:,} characters",
                    chunk=chunk[:30],
                    most=MAX_WORD_CHARACTERS,
                )
            )
        if _is_ascii_emoticon(chunk) or self.language.fold(chunk) in self._clitics:
            tokens = [chunk]
        else:
            tokens = self._rejoin([match[0] for match in _TOKEN.finditer(chunk)])
        pieces = [piece for token in tokens for piece in self._split_token(token)]
        if self.language.spaced or (chunk[-1].isascii() and chunk[-1].isalnum()):
            last = len(pieces) - 1
            while pieces[last].surface == "":
                last -= 1
            pieces[last:] = [piece._replace(space_after=True) for piece in pieces[last:]]
        return pieces, self._ending(tokens)

    def _rejoin(self, tokens: list[str]) -> list[str]:
        """Give abbreviations their points back, and elided words their apostrophes."""
        joined: list[str] = []
        for token in tokens:
            before = joined[-1] if joined else ""
            whole = self.language.fold(before + token)
            if (
                whole in self._abbreviations
                or whole in self.language.elisions
                or (token == "." and self._takes_point(before))
            ) and before:
                joined[-1] += token
            else:
                joined.append(token)
        return joined

    def _takes_point(self, word: str) -> bool:
        is_initial = len(word) == 1 and word.isupper() and word != "I"
        return is_initial or (self.language.ordinal_point and word.isdecimal() and len(word) < 3)

    def _ending(self, tokens: list[str]) -> str | None:
        end = len(tokens)
        while end > 1 and _is_closer(tokens[end - 1]):
            end -= 1
        last = tokens[end - 1]
        if not _is_terminal(last):
            return "abbreviation" if last.endswith(".") else None
        # After a short word, a point may be an abbreviation's that the profile does not list.
        after_word = end == 1 or len(tokens[end - 2]) > 3
        is_sure = last in _UNSPACED_STOPS or (last == "." and after_word and end == len(tokens))
        return "stop" if is_sure else "mark"

    def _split_token(self, token: str) -> list[Piece]:
        language = self.language
        folded = language.fold(token)
        if len(token) > _LONGEST_SPLIT or len(folded) != len(token):
            return [Piece(token)]
        if folded in language.unsplit or is_address(token):
            return [Piece(token)]
        if token[0] == "#" and len(words := _HASHTAG_WORDS.findall(token)) > 1:
            return _multiword(token, words)
        if words := language.contractions.get(folded):
            first = words[0].capitalize() if token[0].isupper() else words[0]
            return _multiword(token, [first, *words[1:]])
        for elision in language.elisions:
            if folded.startswith(elision) and folded != elision:
                return [Piece(token[: len(elision)]), *self._split_token(token[len(elision) :])]
        if folded not in self._clitics:
            for clitic in self._clitics:
                if folded.endswith(clitic):
                    return [*self._split_token(token[: -len(clitic)]), Piece(token[-len(clitic) :])]
        return [Piece(token)]


def _multiword(token: str, words: list[str]) -> list[Piece]:
    return [Piece(word, surface="" if place else token) for place, word in enumerate(words)]


def _unspaced_chunks(paragraph: str) -> list[str]:
    return regex.sub(rf"[{_UNSPACED_STOPS}]+[\p{{Pe}}\p{{Pf}}]*", r"\g<0> ", paragraph).split()


def text_of(sentence: Sentence) -> str:
    """The sentence as it was written."""
    written = ""
    for piece, after in zip(sentence, [*sentence[1:], None], strict=True):
        written += piece.word if piece.surface is None else piece.surface
        if piece.space_after and after and after.surface != "":
            written += " "
    return written

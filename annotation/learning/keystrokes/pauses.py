"""From keystrokes to the pause before each word. Nothing else of a log is kept."""

import hmac
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import polars as pl

from acquisition.analysis import load_analyser
from acquisition.languages import Language
from annotation.learning.keystrokes.logs import MAX_EVENTS, Action, Event, Recording
from workspace.text import normalise
from workspace.wording import gettext_noop

MAX_PAUSE = 5_000
# A stretch is a run of words with a usable pause between each two; its first word has none.
SCHEMA = pl.Schema(
    {
        "typist": pl.String(),
        "words": pl.List(pl.String()),
        "lemmas": pl.List(pl.String()),
        "pauses": pl.List(pl.Float64()),
    }
)
REASONS = {
    "sentence": gettext_noop("open a sentence"),
    "punctuation": gettext_noop("span punctuation"),
    "interruption": gettext_noop("span a correction, a paste, or a move of the cursor or focus"),
    "length": gettext_noop("are 0 or over 5 seconds"),
}


class Character(NamedTuple):
    text: str
    press: float | None  # None if it was not typed
    number: int  # of its event


def replay(events: Iterable[Event]) -> list[Character]:
    """The text as it stood at the end."""
    text: list[Character] = []
    cursor = 0
    for number, event in enumerate(events):
        if event.position is not None:
            cursor = min(event.position, max(len(text), 2 * MAX_EVENTS))
            # The log may begin in a document that already has text.
            text += [Character("\n", None, -1)] * (cursor - len(text))
        if event.action in (Action.TYPE, Action.REPLACE):
            added = [Character(each, event.press, number) for each in event.text]
            text[cursor : max(cursor, event.end)] = added
            cursor += len(added)
        elif event.action == Action.BACKSPACE and cursor:
            cursor -= 1
            del text[cursor]
        elif event.action == Action.DELETE:
            del text[cursor : cursor + 1]
    return text


def pseudonym_of(name: str, secret: bytes) -> str:
    return hmac.new(secret, name.casefold().encode(), "sha256").hexdigest()[:12]


def stretches(
    recordings: Iterable[Recording], language: Language, secret: bytes
) -> tuple[pl.DataFrame, Counter[str]]:
    """The usable pauses under pseudonyms, and how many were discarded for each reason."""
    analyser, discarded = load_analyser(None, language), Counter[str]()
    rows: list[tuple[str, list[str], list[str], list[float | None]]] = []
    for recording in recordings:
        typist = pseudonym_of(recording.typist, secret)
        typed = [each for each in replay(recording.events) if normalise(each.text)]
        text = "".join(normalise(each.text)[0] for each in typed)
        sentences = [
            [piece.word for piece in sentence]
            for paragraph in text.splitlines()
            for sentence in analyser.sentences(paragraph)
        ]
        lemmas = iter(analyser.annotate(sentences)["lemma"] if sentences else [])
        for sentence in _located(sentences, text):
            previous = None
            for word, span in sentence:
                lemma = str(next(lemmas) or word)
                if any(map(str.isalnum, word)):
                    pause = _pause(typed, previous, span)
                    if isinstance(pause, str):
                        discarded[pause] += 1
                        rows.append((typist, [], [], []))
                    _, words, keys, pauses = rows[-1]
                    words.append(language.fold(word))
                    keys.append(language.fold(lemma))
                    pauses.append(None if isinstance(pause, str) else pause)
                    previous = span
    frame = pl.DataFrame([row for row in rows if len(row[1]) > 1], schema=SCHEMA, orient="row")
    # In alphabetical order, the stretches no longer spell out what anyone wrote.
    return frame.sort("typist", pl.col("words").list.join(" ")), discarded


def _located(sentences: Sequence[list[str]], text: str) -> Iterator[list[tuple[str, range]]]:
    """Each word with where it stands; nowhere if the tokeniser respelt it ("du" as "de le")."""
    done = 0
    for words in sentences:
        located = []
        for word in words:
            while text[done : done + 1].isspace():
                done += 1
            start = text.find(word, done, done + len(word) + 20)
            skipped = text[done:start].split() if start >= 0 else []
            found = start >= 0 and len(skipped) <= 1
            located.append((word, range(start, start + len(word)) if found else range(0)))
            done = start + len(word) if found else done
        yield located


def _pause(typed: list[Character], previous: range | None, word: range) -> float | str:
    """From the press of one word's last character to that of the next one's first; or a reason."""
    if previous is None:
        return "sentence"
    if not previous or not word or previous.stop == word.start:
        return "punctuation"
    span = typed[previous.stop - 1 : word.start + 1]
    if any(not each.text.isspace() for each in span[1:-1]):
        return "punctuation"
    unbroken = all(each.number == span[0].number + n for n, each in enumerate(span))
    if not unbroken or span[0].press is None or span[-1].press is None:
        return "interruption"
    pause = span[-1].press - span[0].press
    return pause if 0 < pause <= MAX_PAUSE else "length"

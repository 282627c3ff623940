"""Refusing, before any search, a pattern that is unsound or that a corpus cannot serve."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import is_dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from acquisition.corpus.index import Corpus
from acquisition.patterns import syntax as s
from acquisition.patterns.conditions import Tester, accepts
from acquisition.patterns.matcher import alternatives, find_matches
from workspace.wording import gettext as _
from workspace.wording import gettext_noop

SAMPLE_WORDS = 50_000
LAYER_NAMES = {
    "lemma": gettext_noop("lemmas"),
    "upos": gettext_noop("universal part-of-speech tags (upos)"),
    "xpos": gettext_noop("language-specific tags (xpos)"),
    "feats": gettext_noop("morphological features"),
    "deprel": gettext_noop("dependency relations"),
    "head": gettext_noop("dependency parse"),
}
_INSTEAD = {
    "lemma": gettext_noop("Test word instead"),
    "upos": gettext_noop("Test word or lemma instead, or xpos if the corpus has tags of its own"),
    "xpos": gettext_noop('Try universal tags, such as upos="NOUN"'),
    "head": gettext_noop("Look for words in a row instead, with a gap such as []{0,3}"),
}
_ELSEWHERE = gettext_noop("Use a corpus that has them, or test other attributes")


def _needs(pattern: s.Pattern) -> Iterator[tuple[str, int | None]]:
    for part in s.walk(pattern):
        match part:
            case s.Value():
                yield part.layer, part.column
            case s.Same():
                yield from ((part.layer, part.column), (part.other_layer, part.column))
            case s.Again():
                yield "word", part.column
            case s.DependsOn() | s.Related() | s.Link():
                yield "head", part.column


def layers_used(patterns: Iterable[s.Pattern]) -> set[str]:
    layers = {layer for pattern in patterns for layer, _ in _needs(pattern)}
    return layers - {s.OWN_TAG} | {"upos", "xpos"} if s.OWN_TAG in layers else layers


def check_pattern(pattern: s.Pattern) -> s.Pattern:
    """What can be checked without a corpus."""
    parts, source = list(s.walk(pattern)), pattern.source
    names = {part.name for part in parts if isinstance(part, s.Labelled | s.Tree)}
    for part in parts:
        if isinstance(part, s.Same | s.DependsOn | s.At | s.Again) and part.label not in names:
            advice = _("Label a word, as in {label}:[…]; a value needs quotes", label=part.label)
            raise s.PatternError(
                _("no word is labelled “{label}”", label=part.label), source, part.column, advice
            )
        if isinstance(part, s.Value) and not part.literal:
            _check_regex(part, source)
    for name in pattern.order:
        if name != s.REST and name not in names:
            raise s.PatternError(
                _("the order names “{name}”, but no word has that label", name=name), source
            )
    for part in s.walk(tuple(alternatives(pattern.root)[1])):
        if isinstance(part, s.Link):
            problem = _("arrows cannot be mixed with words in a row")
            raise s.PatternError(problem, source, part.column, _("Link every word by an arrow"))
    if not _keeps_a_word(pattern.root):
        advice = _('A bare [] is a gap, left out of the expression; [word=".*"] is any word, kept')
        raise s.PatternError(_("this pattern keeps no word"), source, 1, advice)
    return pattern


def _check_regex(test: s.Value, source: str) -> None:
    if test.text.replace("|", "").isalnum():
        return
    try:
        # Alone too, since a stray ")" could pair up with the brackets that anchor it.
        pl.Series([""]).str.contains(test.text)
        accepts(test, pl.Series([""]))
    except pl.exceptions.ComputeError as error:
        lines = [line for line in str(error).splitlines() if line.startswith("error: ")]
        cause = lines[0].removeprefix("error: ") if lines else _("it is too large")
        advice = _('For the text as it stands, write "{text}"%l', text=test.text[:40])
        if test.text.startswith("*"):
            advice = _('Any run of characters is .*, as in ".{text}"', text=test.text[:40])
        problem = _(
            "“{text}” is not a usable regular expression ({cause})",
            text=test.text[:40],
            cause=cause,
        )
        raise s.PatternError(problem, source, test.column, advice) from None


def _keeps_a_word(node: s.Node) -> bool:
    match node:
        case s.Series(parts) | s.Either(parts):
            return any(map(_keeps_a_word, parts))
        case s.Repeat(item, _, most):
            return most != 0 and _keeps_a_word(item)
        case s.Labelled(_, item):
            return _keeps_a_word(item)
        case s.Tree():
            return not node.ignored or any(_keeps_a_word(link.target) for link in node.links)
    return isinstance(node, s.Word | s.Again)


def own_tag_layer(corpus: Corpus, patterns: Sequence[s.Pattern]) -> str | None:
    """The layer that mwetoolkit's `pos` stands for here; None if no pattern uses it."""
    parts = s.walk(tuple(patterns))
    tests = {p for p in parts if isinstance(p, s.Value | s.Same) and s.OWN_TAG in vars(p).values()}
    if not tests:
        return None

    def fit(layer: str) -> int:
        values = (replace(test, layer=layer) for test in tests if isinstance(test, s.Value))
        return sum(Tester.of(corpus).frequency(value) > 0 for value in values)

    return max(
        (name for name in ("xpos", "upos") if name in corpus.layers), key=fit, default="upos"
    )


def _with_tag_layer(part: Any, layer: str) -> Any:
    if isinstance(part, tuple):
        return tuple(_with_tag_layer(each, layer) for each in part)
    if not is_dataclass(part) or isinstance(part, type):
        return part
    changed = {
        name: layer
        if name.endswith("layer") and value == s.OWN_TAG
        else _with_tag_layer(value, layer)
        for name, value in vars(part).items()
    }
    return replace(part, **changed)


def prepare(
    corpus: Corpus, patterns: Sequence[s.Pattern], mode: str = "all", tags: str | None = None
) -> list[s.Pattern]:
    """The patterns, ready to match. `tags` overrules `own_tag_layer`.

    Refuses one that needs a layer which the corpus lacks, or that explodes on a sample.
    """
    if own := own_tag_layer(corpus, patterns):
        patterns = _with_tag_layer(tuple(patterns), tags or own)
    for pattern in patterns:
        for layer, column in _needs(pattern):
            if layer not in corpus.layers:
                problem = _(
                    "{name} has no {layer}",
                    name=corpus.name,
                    layer=_(LAYER_NAMES.get(layer, layer)),
                )
                advice = _(_INSTEAD.get(layer, _ELSEWHERE))
                raise s.PatternError(problem, pattern.source, column, advice)
    risky = [p for p in patterns if any(_open_ended(part) for part in s.walk(p))]
    if risky and corpus.words > SAMPLE_WORDS:
        starts, lengths = corpus.extent(corpus.sentence_of(np.array([SAMPLE_WORDS])))
        find_matches(corpus, risky, slice(1, int(starts[0] + lengths[0])), mode, True, SAMPLE_WORDS)
    return list(patterns)


def _open_ended(part: object) -> bool:
    return isinstance(part, s.Repeat) and (part.most is None or part.most > 4)


def unmatched_values(corpus: Corpus, patterns: Sequence[s.Pattern]) -> list[str]:
    """Notes on tests that no word of the corpus passes: the usual cause of an empty result."""
    from difflib import get_close_matches

    tester, notes = Tester.of(corpus), []
    for part in s.walk(tuple(patterns)):
        if isinstance(part, s.Value) and not tester.frequency(part):
            layer = part.layer
            values = corpus.vocabulary(layer).gather(np.argsort(-corpus.counts(layer))[:2_000])
            by_folded = {value.lower(): value for value in values.reverse() if value}
            typed = part.text.lower()
            close = get_close_matches(typed, by_folded, 1) or [
                value for value in by_folded if value.startswith(typed) or typed in value.split("|")
            ]
            note = _("No word has {layer} “{text}”.", layer=layer, text=part.text)
            if close:
                note += _(" Did you mean “{value}”?", value=by_folded[close[0]])
            elif layer == "upos":
                note += _(" It holds tags such as NOUN and VERB; a corpus's own tags are in xpos.")
            notes.append(note)
    return list(dict.fromkeys(notes))

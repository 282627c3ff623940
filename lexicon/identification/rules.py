"""Which matches of a lexicon's entries are possible, and how well supported each is."""

from collections.abc import Iterator

import numpy as np

from lexicon.identification.matches import Matches
from lexicon.identification.patterns import NOMINAL, UNSTATED, VERBAL, Bound, Patterns
from lexicon.identification.shapes import Links, gaps_of, links_of, tags_between
from lexicon.identification.text import FUNCTION_WORDS, Text, tag_set
from lexicon.identification.trie import Found

LISTED = 0.2
PER_FURTHER_WORD = 0.1
PER_GAP_WORD = -0.1
LONGEST_COUNTED_GAP = 4
CONNECTED = 0.3
UNRELATED = -0.3
# Not quite all of what a gap costs is given back, so that the nearer of two particles wins.
PER_USUAL_GAP_WORD = 0.08
RESPELLED = -0.6
RESPELLED_IN_VERBAL = -0.05

_VERB = tag_set("VERB", "AUX")
_NOUN = tag_set("NOUN", "PROPN", "X", "NUM", "SYM", "")
_PARTICLE = tag_set("ADP", "ADV", "PART", "SCONJ")
_CLAUSE_BREAK = tag_set("VERB", "SCONJ", "PUNCT", "CCONJ")
_PASSIVE_OR_RELATIVE = tag_set("AUX", "PRON", "ADV", "PART", "SCONJ")


def lexicon_matches(
    text: Text, patterns: Patterns, bound: Bound, priors: np.ndarray
) -> Iterator[Matches]:
    """`priors` holds, for each entry, the share of its matches that are thought to be real."""
    for words, sequence, reordered in bound.trie.find(text, text.keys):
        pattern = bound.pattern.take(sequence)
        # The trie lets a pattern borrow the reach of others that begin alike.
        allowed = bound.gaps.take(pattern)
        stretches = (patterns.gap.take(pattern) == UNSTATED) & (allowed > 0) & text.parsed
        kept = np.flatnonzero((gaps_of(words) <= allowed) | stretches)
        found = Found(words, pattern, reordered).take(kept)
        possible, supports = _weigh(text, patterns, bound, found)
        entry = patterns.entry.take(found.sequence.take(possible))
        prior = priors.take(entry)
        yield Matches.of(
            found.words.take(possible, axis=1),
            entry,
            prior,
            listed=LISTED,
            length=PER_FURTHER_WORD * (len(words) - 2),
            record=2 * (prior - 0.5),
            **{reason: values.take(possible) for reason, values in supports.items()},
        )


def _weigh(
    text: Text, patterns: Patterns, bound: Bound, found: Found
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    words, pattern, reordered = found
    gap = gaps_of(words).astype(np.int32)
    kind, tags = patterns.kind.take(pattern), text.tags(words)
    present = np.bitwise_or.reduce(tags, axis=0)
    has_verb = (present & _VERB > 0) & (kind <= VERBAL)
    plain = (gap == 0) & ~reordered
    fits = gap <= bound.gaps.take(pattern)
    # The entry itself says that it may be split or reordered.
    licensed = (patterns.gap.take(pattern) != UNSTATED) | (
        (patterns.slots.take(pattern) > 0) & ~reordered
    )
    possible = np.ones(len(gap), bool)
    kind = np.where(
        patterns.begins_with_verb.take(pattern) & (len(words) == 2) & (tags[-1] & _PARTICLE > 0),
        VERBAL,
        kind,
    )
    if text.tagged:
        possible &= ((kind != VERBAL) | has_verb) & ((kind != NOMINAL) | (present & _NOUN > 0))
        possible &= plain | licensed | has_verb
        possible &= (len(words) > 1) | (present & FUNCTION_WORDS == 0)
    phrasal = has_verb & (len(words) == 2) & (present & _PARTICLE > 0)
    # A headword like "according to" is not cited as a verb is.
    phrasal &= ~patterns.prepositional.take(pattern) & ~patterns.frozen.take(
        patterns.starts.take(pattern)
    )

    attached, parse = np.zeros(len(gap), bool), np.zeros(len(gap), np.float32)
    parsed: np.ndarray = np.zeros(len(gap), bool)
    if text.parsed and len(words) > 1:
        links = links_of(text, words)
        # A corpus may hold parsed and unparsed files.
        parsed = np.asarray(links.heads.any(axis=0))
        attached = links.connected & (plain | licensed | _within_a_clause(text, words, links))
        if len(words) == 2:
            attached |= has_verb & fits & ~phrasal & ~reordered & _conjoined(text, words, links)
        else:
            # In "take care of", the preposition hangs on its own object.
            attached |= plain & links.near & parsed
        parse = np.where(attached, CONNECTED, UNRELATED * (parsed & ~links.near))
        loosely = fits & links.near & ~reordered & (licensed | ~phrasal | (gap <= 1))
        possible &= plain | attached | loosely | ~parsed
    rest = np.flatnonzero(possible & ~attached & (~plain | phrasal))
    shape = np.zeros(len(gap), np.float32)
    part = found.take(rest)
    usual = _usual_shape(text, part, phrasal[rest], licensed[rest], parsed[rest]) & fits[rest]
    possible[rest] = usual
    shape[rest] = PER_USUAL_GAP_WORD * (text.tagged | licensed[rest])

    counted = np.minimum(gap, LONGEST_COUNTED_GAP)
    respelled = _respelled(text, patterns, bound, found)
    return np.flatnonzero(possible), {
        "gap": PER_GAP_WORD * counted,
        "parse": parse,
        "shape": shape * counted,
        "spelling": respelled * np.where(has_verb, RESPELLED_IN_VERBAL, RESPELLED),
    }


def _within_a_clause(text: Text, words: np.ndarray, links: Links) -> np.ndarray:
    """False where a link joins clauses, or ties a word like "to" or "be" to its verb."""
    loose = text.fits("deprel", "^(conj|parataxis|advcl|mark|cc|aux|cop|punct)", words)
    loose &= links.inside
    if len(words) > 2:
        loose &= text.tags(links.heads) & _VERB > 0
    return np.asarray(~loose.any(axis=0))


def _usual_shape(
    text: Text, found: Found, phrasal: np.ndarray, licensed: np.ndarray, parsed: np.ndarray
) -> np.ndarray:
    """The tests for a match that no parse vouches for."""
    words, _, reordered = found
    between, tags = tags_between(text, words), text.tags(words)
    if not text.tagged:
        inner = (np.minimum(words[0] + step, words[-1] - 1) for step in (1, 2, 3, 4))
        broken = [text.fits("word", r"^[.,;:!?()]+$", positions) for positions in inner]
        return ~np.any(broken, axis=0) | (gaps_of(words) == 0)
    unbroken = between & _CLAUSE_BREAK == 0
    fronted = (between & ~_PASSIVE_OR_RELATIVE == 0) & (between > 0) & (tags[-1] & _VERB > 0)
    # A preposition takes the noun away from the verb: "make it to a decision".
    direct = (between & tag_set("ADP") == 0) | (len(words) > 2)
    adverbs = between & ~tag_set("ADV", "PART") == 0
    in_order = unbroken & direct & (~parsed | adverbs | (len(words) > 2))
    usual = np.where(reordered, fronted, in_order) | (licensed & (unbroken | reordered))
    split = _phrasal_verb(text, words, between) & (~parsed | adverbs | licensed)
    return np.where(phrasal, split & (~reordered | licensed), usual)


def _conjoined(text: Text, words: np.ndarray, links: Links) -> np.ndarray:
    """Whether the last word is joined by "and" to a dependent of the first."""
    return text.fits("deprel", "^conj", words[-1]) & (text.heads(links.heads[-1]) == words[0])


def _phrasal_verb(text: Text, words: np.ndarray, between: np.ndarray) -> np.ndarray:
    """Not before "to", not a noun taken for a verb, and with no other clause begun in between."""
    verb, particle = words[0], words[-1]
    infinitive = text.fits("word", "^(?i)to$", particle)
    determined = text.tags(verb - 1) == tag_set("DET")
    determined |= text.fits("xpos", r"^PRP\$$", verb - 1) | text.fits("feats", "Poss=Yes", verb - 1)
    return ~infinitive & ~determined & (between & (_CLAUSE_BREAK | _VERB) == 0)


def _respelled(text: Text, patterns: Patterns, bound: Bound, found: Found) -> np.ndarray:
    components = patterns.starts[found.sequence] + np.arange(len(found.words))[:, None]
    places = np.flatnonzero(patterns.frozen.take(components) & ~found.reordered)
    positions, components = found.words.take(places), components.take(places)
    forms = text.corpus.keys("word").value_of[text.column("word")[positions]]
    # Where the text has the headword's form as a lemma, that form was not inflected after all.
    other = (forms != bound.forms[components]) & (
        text.keys[positions] != bound.forms_as_lemmas[components]
    )
    respelled = np.zeros(len(found.sequence), bool)
    respelled[places[other] % len(respelled)] = True
    return respelled

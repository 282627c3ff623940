"""The entry that an admitted expression arrives as."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from acquisition.evidence import shapes as corpus
from acquisition.languages import Language
from lexicon.entries.headwords import articles_of
from lexicon.entries.reading import GAP
from lexicon.entries.shape import (
    MAX_HEADWORD,
    MAX_TEXT,
    POLARITIES,
    Component,
    Entry,
    Example,
    Flexibility,
    Frequency,
    Header,
    Sense,
    Variant,
)
from lexicon.entries.typology import TYPE_OF_POS

PICKED_EXAMPLES = 3
MAX_VARIANTS = 50
# The share of occurrences from which a form counts as in real use.
REAL_USE = 0.3


def entry_from_evidence(
    evidence: corpus.Evidence, language: Language, typology: Mapping[str, Sequence[str]]
) -> Entry:
    variants = evidence["variants"]
    lemmas = [each["lemma"] for each in evidence["components"]] or evidence["expression"].split()
    tags = [each["upos"] for each in evidence["components"]] or [""] * len(lemmas)
    variants = [each for each in variants if len(each["words"]) == len(lemmas)]
    pos = _pos(tags)
    headword, words = evidence["form"], lemmas
    if variants:
        headword, words = _citation_form(variants, lemmas, tags, language)
        if GAP in headword or not headword:
            headword = _closing_gap(words, evidence["examples"], language)
        inflected = language.fold(words[0]) != language.fold(lemmas[0])
        if (
            pos == "VERB"
            and tags[-1] == "NOUN"
            and inflected
            and not any(v["gap"] for v in variants)
        ):
            pos = ""  # "attached file" is no verb, and "took office" is one
    examples = [example_from_corpus(e) for e in evidence["examples"] if len(e["text"]) <= MAX_TEXT]
    inflects = [
        len({language.fold(each["words"][position]) for each in variants}) > 1
        for position in range(len(lemmas))
    ]
    return Entry(
        headword=headword[:MAX_HEADWORD],
        key=evidence["expression"],
        pos=pos,
        type=TYPE_OF_POS[pos] if TYPE_OF_POS.get(pos) in typology else "",
        components=[
            Component(form=form, lemma=lemma, pos=tag, inflects=varies)
            for form, lemma, tag, varies in zip(words, lemmas, tags, inflects, strict=True)
        ],
        variants=[Variant(form=v["form"], count=v["count"]) for v in variants[:MAX_VARIANTS]],
        flexibility=_flexibility(variants),
        frequencies=[Frequency(corpus=name, count=n) for name, n in evidence["corpora"].items()],
        examples=examples[:PICKED_EXAMPLES],
        suggested_examples=examples[PICKED_EXAMPLES:],
    )


def take_answers(entry: Entry, answers: Mapping[str, Sequence[str]], header: Header) -> None:
    """Fill in what the annotators said of type, polarity, paraphrases and project fields.

    A choice is taken only where they all made the same one.
    """
    agreed = {name: given[0] for name, given in answers.items() if len(set(given)) == 1}
    if agreed.get("type") in header.typology:
        entry.type = agreed["type"]
    subtypes = (value for name, value in agreed.items() if name.endswith("subtype"))
    entry.subtype = next((s for s in subtypes if s in header.typology.get(entry.type, ())), "")
    entry.fields |= {each.name: agreed[each.name] for each in header.fields if each.name in agreed}
    polarity: Any = agreed["polarity"] if agreed.get("polarity") in POLARITIES else ""
    paraphrases = [text for given in answers.get("paraphrases", ()) for text in given.split(";")]
    if polarity or paraphrases:
        entry.senses = [Sense(polarity=polarity, paraphrases=paraphrases)]


def example_from_corpus(example: corpus.Example) -> Example:
    place = dict.fromkeys([example["corpus"], example["document"]])
    return Example(
        text=example["text"],
        spans=[(start, end) for start, end in example["spans"]],
        source=", ".join([*filter(None, place), f"sentence {example['sentence'] + 1}"]),
    )


def _pos(tags: Sequence[str]) -> str:
    if tags[0] == "ADP":
        return "ADP" if tags[-1] == "ADP" else "ADV"
    if tags[0] == "VERB" or (tags[-1] == "VERB" and tags[0] in ("PRON", "NOUN", "PART")):
        return "VERB"
    if set(tags) == {"PROPN"}:
        return "PROPN"
    nominal = ("NOUN", "PROPN")
    if tags[-1] in nominal or (tags[0] in nominal and tags[-1] == "ADJ"):
        return "NOUN"
    return tags[-1] if tags[-1] in ("ADJ", "ADV") else ""


def _in_order(variant: corpus.Variant) -> bool:
    return variant["order"] == sorted(variant["order"])


def _flexibility(variants: Sequence[corpus.Variant]) -> Flexibility | None:
    """None if no variant shows any, since a run of neighbouring words could not have seen it."""
    gap = max((variant["gap"] for variant in variants), default=0)
    reorders = len({tuple(variant["order"]) for variant in variants}) > 1
    return Flexibility(gap=gap, reorders=reorders) if gap or reorders else None


def _citation_form(
    variants: Sequence[corpus.Variant], lemmas: list[str], tags: list[str], language: Language
) -> tuple[str, list[str]]:
    """The least inflected spelling in real use, and its words."""
    spellings: dict[tuple[str, ...], list[corpus.Variant]] = {}
    for variant in variants:
        spellings.setdefault(tuple(map(language.fold, variant["words"])), []).append(variant)
    counts = {words: sum(v["count"] for v in group) for words, group in spellings.items()}
    folded = [language.fold(lemma) for lemma in lemmas]

    def rank(words: tuple[str, ...]) -> tuple[int, bool, int, int]:
        inflected = [tag for tag, a, b in zip(tags, words, folded, strict=True) if a != b]
        rare = counts[words] < REAL_USE * sum(counts.values())
        # A verb is cited in its base form, however seldom running text has it.
        verbs = inflected.count("VERB") * (_pos(tags) == "VERB")
        return verbs, rare, len(inflected) * (not rare), -counts[words]

    group = spellings[min(spellings, key=rank)]
    used = REAL_USE * sum(variant["count"] for variant in group)

    def plainness(variant: corpus.Variant) -> tuple[bool, bool, bool, int, int]:
        rare = variant["count"] < used
        capitals = sum(map(str.isupper, variant["form"])) * (not rare)
        return not _in_order(variant), variant["gap"] > 0, rare, capitals, -variant["count"]

    best = min(group, key=plainness)
    form, words = best["form"], list(best["words"])
    for position, (word, lemma, tag) in enumerate(zip(words, lemmas, tags, strict=True)):
        # Only a heading or the start of a sentence gave such a word its capitals.
        if lemma.islower() and tag != "PROPN" and (word.istitle() or word.isupper()):
            words[position] = language.fold(word)
            form = form.replace(word, words[position], 1)
    return form, words


def _closing_gap(words: list[str], examples: Sequence[corpus.Example], language: Language) -> str:
    """The words side by side, or around the article that mostly stands between the two."""
    fillers = Counter(
        language.fold(each["text"][each["spans"][0][1] : each["spans"][1][0]].strip())
        for each in examples
        if len(each["spans"]) == 2
    )
    articles = [(n, filler) for filler, n in fillers.items() if filler in articles_of(language)]
    if len(words) == 2 and sum(n for n, _ in articles) > len(examples) / 2:
        return language.join([words[0], max(articles)[1], words[1]])
    return language.join(words)

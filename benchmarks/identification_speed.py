"""Lexicon matching on an index, beside spaCy's PhraseMatcher on the same lemmas.

python benchmarks/identification_speed.py CORPUS.conllu LEXICON --language en

Each side has the corpus and the lexicon loaded. Ours includes gaps, rules and settling rivals.
"""

import argparse
import sys
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import spacy
from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc

sys.path.insert(0, str(Path(__file__).parent.parent))

from acquisition.corpus.build import build_index
from acquisition.corpus.index import Corpus
from acquisition.readers import ReadOptions, read_corpus
from lexicon.entries.headwords import analyse
from lexicon.formats.reading import read_lexicon
from lexicon.identification.identifier import Identifier
from lexicon.identification.patterns import Bound

TURNS = 9


def seconds(work: Callable[[], object]) -> float:
    return float(np.median(timeit.repeat(work, number=1, repeat=5)))


def timed(label: str, work: Callable[[], object], words: int, repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    median = float(np.median(times))
    found = f"  {result:,} matches" if isinstance(result, int) else ""
    print(f"{label:44}{1000 * median:8.1f} ms {words / median / 1e6:7.1f}M words/s{found}")
    return median


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("lexicon", type=Path)
    parser.add_argument("--language", default="en")
    parser.add_argument("--without-spacy", action="store_true")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        blocks = read_corpus([args.corpus], ReadOptions())
        corpus = build_index(blocks, Path(folder), language=args.language)
        entries = read_lexicon(args.lexicon, language=args.language).entries
        analyse(entries, corpus.language)
        words = corpus.words
        print(f"{words:,} words, {len(entries):,} entries")
        timed(
            "Phrasewright: compile the lexicon",
            lambda: Identifier(entries, corpus.language),
            words,
            1,
        )
        identifier = Identifier(entries, corpus.language)
        timed(
            "Phrasewright: bind it to a new index",
            lambda: Bound(identifier.patterns, Corpus.open(Path(folder))),
            words,
        )
        identifier.bound(corpus)

        def match() -> int:
            return sum(int(each.settlement.taken.sum()) for each in identifier.outcomes(corpus))

        timed("Phrasewright: match", match, words)
        if not args.without_spacy:
            compare(corpus, [entry.key.split() for entry in entries], match)


def compare(corpus: Corpus, keys: list[list[str]], ours: Callable[[], int]) -> None:
    vocab = spacy.blank("xx").vocab
    lemmas = corpus.keys().text(corpus.keys().at(slice(None))).to_list()
    starts, lengths = corpus.extent(np.arange(corpus.sentence_count))
    sentences = [lemmas[start : start + n] for start, n in zip(starts, lengths, strict=True)]
    matcher = PhraseMatcher(vocab, attr="LEMMA")

    def add() -> None:
        for key in keys:
            matcher.add(" ".join(key), [Doc(vocab, key, lemmas=key)])

    timed("spaCy: add the patterns", add, corpus.words, 1)
    for size in (1, 1000):
        groups = (sentences[at : at + size] for at in range(0, len(sentences), size))
        texts = ([word for sentence in group for word in sentence] for group in groups)
        docs = [Doc(vocab, text, lemmas=text) for text in texts]

        def theirs(docs: list[Doc] = docs) -> int:
            return sum(len(matcher(doc)) for doc in docs)

        timed(f"spaCy: match, {size:,} sentences a Doc", theirs, corpus.words)
        # Taking turns, both meet the same load on the machine.
        ratios = [seconds(theirs) / seconds(ours) for _ in range(TURNS)]
        low, median, high = np.percentile(ratios, [25, 50, 75])
        print(f"  ratio {median:.2f} (quartiles {low:.2f} and {high:.2f})")


if __name__ == "__main__":
    main()

"""MWE-based F1 of identification, beside plain lemma lookup with gaps of up to two words.

python benchmarks/identification.py --folds en/train.cupt --split ga/train.cupt ga/dev.cupt

`lexicon` knows only the list of the lemma sequences marked in training; `learned` has the text.
"""

import argparse
import sys
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent))

from acquisition.corpus.build import build_index
from acquisition.corpus.index import Corpus
from acquisition.languages import get_language
from acquisition.readers import ReadOptions, read_corpus
from annotation.spans.cupt import read_cupt
from annotation.spans.scores import Score
from annotation.spans.span import Span
from lexicon.entries.shape import Component, Entry
from lexicon.identification.identifier import Identifier, annotations_in
from lexicon.identification.text import Text

FOLDS = 5
LOOKUP_GAP = 2
Lemmas = tuple[str, ...]


def lemmas_of(corpus: Corpus, sentence: int) -> list[str]:
    text = Text(corpus, np.array([sentence]))
    return corpus.keys().values.gather(text.keys[text.positions(0)]).to_list()


def lookup(lemmas: list[str], known: dict[str, set[Lemmas]]) -> list[Span]:
    """Each known sequence in order, with up to two words before each next lemma."""
    spans = []
    for start, first in enumerate(lemmas):
        for sequence in known.get(first, ()):
            words = [start]
            for lemma in sequence[1:]:
                window = lemmas[words[-1] + 1 : words[-1] + 2 + LOOKUP_GAP]
                if lemma not in window:
                    break
                words.append(words[-1] + 1 + window.index(lemma))
            else:
                spans.append(Span(tuple(words)))
    return spans


def measure(corpus: Corpus, tests: list[np.ndarray], args: argparse.Namespace) -> dict[str, Score]:
    gold = annotations_in(corpus)
    if args.categories:
        gold = {n: [s for s in gold[n] if s.category.startswith(args.categories)] for n in gold}
    lemmas = {sentence: lemmas_of(corpus, sentence) for sentence in gold}
    scores: dict[str, Score] = defaultdict(Score)
    language = get_language(None)
    for test in tests:
        held_out = set(test.tolist())
        train = {n: spans for n, spans in gold.items() if n not in held_out}
        listed = {tuple(lemmas[n][w] for w in span.words) for n in train for span in train[n]}
        known = defaultdict(set)
        # A lone marked word, such as a preposition, would only lower lookup's precision.
        for sequence in (each for each in listed if len(each) > 1):
            known[sequence[0]].add(sequence)
        entries = [
            Entry(headword=" ".join(each), components=[Component(form=word) for word in each])
            for each in sorted(listed)
        ]
        text, plain = Text(corpus, test), Identifier([], language)
        model = plain.learn(corpus, train, corpus, args.encoder)
        found = {
            "lookup": [lookup(lemmas[n], known) for n in test],
            "lexicon": Identifier(entries, language).identify(text).spans(),
            "learned": plain.identify(text, model).spans(),
        }
        seen = {tuple(sorted(sequence)) for sequence in listed}
        for row, n in enumerate(test):
            for name, spans in found.items():
                scores[name].add(gold[n], spans[row])
            unseen = (
                [s for s in spans if tuple(sorted(lemmas[n][w] for w in s.words)) not in seen]
                for spans in (gold[n], found["learned"][row])
            )
            scores["learned, unseen"].add(*unseen)
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=Path, action="append", default=[], metavar="FILE")
    parser.add_argument("--split", type=Path, action="append", default=[], nargs=2)
    parser.add_argument("--without", nargs="+", default=[], help="layers, such as head deprel")
    parser.add_argument("--categories", help="keep only spans whose category begins so")
    parser.add_argument("--encoder")
    args = parser.parse_args()
    columns = {"word", "lemma", "upos", "xpos", "feats", "head", "deprel", "mwe"} - {*args.without}
    for paths in [*([path] for path in args.folds), *args.split]:
        started = time.perf_counter()
        with TemporaryDirectory() as folder:
            corpus = build_index(read_corpus(paths, ReadOptions()), Path(folder), columns=columns)
            numbers = np.arange(corpus.sentence_count)
            tests = np.array_split(numbers, FOLDS)
            if len(paths) == 2:
                tests = [numbers[sum(1 for _ in read_cupt(paths[0])) :]]
            scores = measure(corpus, tests, args)
        print(f"{paths[-1].parent.name}/{paths[-1].name} ({time.perf_counter() - started:.0f} s)")
        for name, score in scores.items():
            figures = "  ".join(f"{k} {100 * v:5.1f}" for k, v in score.mwe.figures().items())
            print(f"  {name:16}{figures}  token f1 {100 * score.token.figures()['f1']:5.1f}")


if __name__ == "__main__":
    main()

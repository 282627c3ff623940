"""Whether a ranker's word-free part helps in another language, with annotated verbal expressions.

Example: python -m benchmarks.learning_transfer DATA
"""

import argparse
import tempfile
from itertools import permutations
from pathlib import Path

import numpy as np

from acquisition.corpus.build import build_index
from acquisition.extraction.plan import plan_run
from acquisition.extraction.run import extract
from acquisition.extraction.spec import RunSpec
from acquisition.readers import ReadOptions, read_corpus
from annotation.learning.ranker.features import describe
from annotation.learning.ranker.model import Labels, fit
from annotation.learning.ranker.portable import pack
from annotation.learning.ranker.validation import (
    Lesson,
    Source,
    average_precision,
    best_measure,
)
from lexicon.identification.identifier import annotations_in

CORPORA = {"en": "parseme-1.1-en", "fr": "parseme-1.1-fr"}
PATTERNS = ['[upos="VERB"] []{0,2} [upos="NOUN|ADP|ADV"]', '[upos="PRON"] [upos="VERB"]']
LABELS = 150
SEEDS = 5


def lesson(language: str, files: list[Path], folder: Path) -> Lesson:
    """A candidate is good if its lemmas are marked as an expression anywhere in the corpus."""
    corpus = build_index(read_corpus(files, ReadOptions(language)), folder, language=language)
    spec = RunSpec.from_json({"patterns": PATTERNS, "min_freq": 2})
    candidates, keys = extract(plan_run(spec, [corpus])), corpus.keys()
    marked = {
        " ".join(keys.text(keys.at(corpus.sentence_starts[sentence] + np.array(span.words))))
        for sentence, spans in annotations_in(corpus).items()
        for span in spans
    }
    good = candidates["expression"].is_in(marked).to_numpy()
    labels = Labels(np.arange(len(good)), good)
    return Lesson(candidates, describe(candidates, corpus), labels, corpus.language)


def compare(source: Lesson, target: Lesson) -> str:
    """Average precision on the candidates that a few random labels leave."""
    model, expressions = fit(source.features, source.labels), source.candidates["expression"]
    ranker = pack(model, source.features, source.labels, expressions, source.language)
    figures = []
    for seed in range(SEEDS):
        order = np.random.default_rng(seed).permutation(target.candidates.height)
        few, rest = (target.labels.take(part) for part in np.split(order, [LABELS]))
        own = Lesson(target.candidates, target.features, few, target.language, ranker)
        chosen = own.choose()[0] if own.testable else Source.LABELS
        models = [own.model(each) for each in (Source.LABELS, Source.TRANSFER, chosen)]
        scores = [each.log_odds(target.features, rest.rows) for each in models]
        _, measure = best_measure(target.candidates, rest)
        found = [average_precision(rest.admitted, each) for each in (measure, *scores)]
        figures.append([*found, chosen == Source.TRANSFER])
    measure, labels, transfer, used, share = np.mean(figures, axis=0)
    return (
        f"best measure {measure:.3f}, {LABELS} labels {labels:.3f}, transfer {transfer:.3f}, "
        f"as chosen {used:.3f}; transfer chosen {share * SEEDS:.0f} of {SEEDS} times"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as scratch:
        lessons = {
            code: lesson(code, sorted((data / name).glob("*.cupt*")), Path(scratch, code))
            for code, name in CORPORA.items()
        }
        for code, each in lessons.items():
            print(f"{code}: {each.candidates.height} candidates, {each.labels.admitted.sum()} good")
        for one, other in permutations(lessons, 2):
            print(f"{one} to {other}: {compare(lessons[one], lessons[other])}")

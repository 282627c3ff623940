"""How well the ranker ranks, and how many judgements it saves, with a gold list as the annotator.

Example: python -m benchmarks.learning DATA --encoder Xenova/all-MiniLM-L6-v2
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from acquisition.candidate_files.reading import read_candidates
from acquisition.corpus.build import build_index
from acquisition.corpus.index import Corpus
from acquisition.extraction.plan import plan_run
from acquisition.extraction.run import extract
from acquisition.extraction.spec import RunSpec
from acquisition.readers import ReadOptions, read_corpus
from annotation.learning.encoder import load_encoder
from annotation.learning.ranker.features import Features, describe, measures_of
from annotation.learning.ranker.model import MIN_EACH, Labels, fit
from annotation.learning.ranker.ordering import queue_head
from annotation.learning.ranker.report import remaining
from annotation.learning.ranker.validation import average_precision, held_out

PATTERNS = ['[upos="ADJ|NOUN"]{1,3} [upos="NOUN"]', '[upos="VERB"] [upos="ADP"]']
RECALL = 0.8
BATCH = 30  # judgements between two reorderings: what the judging screen holds
RANDOM_SHARE = 0.1


def tasks(data: Path, scratch: Path) -> Iterator[tuple[str, Corpus, pl.DataFrame, np.ndarray]]:
    wordnet, genia = data / "oewn/multiword-lemmas.tsv.gz", data / "mwetoolkit-genia"
    usual = {"patterns": PATTERNS, "min_freq": 2}
    terms = {"patterns": [(genia / "patterns.xml").read_text()], "min_freq": 1, "key": "word"}
    for name, files, settings, gold in [
        ("EWT", (data / "ud-english-ewt").glob("*.conllu.gz"), usual, wordnet),
        ("Genia", [genia / "corpus.xml"], terms, genia / "reference.xml"),
        ("Books", (data / "books-en").glob("*.txt"), usual, wordnet),
    ]:
        blocks = read_corpus(sorted(files), ReadOptions("en"))
        corpus = build_index(blocks, scratch / name, language="en")
        candidates = extract(plan_run(RunSpec.from_json(settings), [corpus]))
        entries = read_candidates(gold)["expression"].str.to_lowercase().implode()
        yield name, corpus, candidates, candidates["expression"].is_in(entries).to_numpy()


def needed(order: np.ndarray, gold: np.ndarray) -> int:
    return int(np.searchsorted(np.cumsum(gold[order]), RECALL * gold.sum())) + 1


def judge(features: Features, gold: np.ndarray, seed: int, share: float) -> np.ndarray:
    """The order in which a campaign shows candidates, starting from the list's own."""
    rows, judged = np.arange(len(gold)), np.zeros(0, int)
    while gold[judged].sum() < RECALL * gold.sum():
        labels, left = Labels(judged, gold[judged]), np.delete(rows, judged)
        priority = (
            fit(features, labels).log_odds(features, left) if labels.fewest >= MIN_EACH else -left
        )
        head = queue_head(
            left, priority, size=BATCH, random_share=share, dealt=len(judged), seed=seed
        )
        judged = np.append(judged, [row for row, _ in head])
    return judged


def estimates(features: Features, gold: np.ndarray, order: np.ndarray) -> Iterator[tuple[int, ...]]:
    """What is said to remain, and what does, a quarter, half and all of the way."""
    for share in (0.25, 0.5, 1):
        judged = order[: int(len(order) * share)]
        labels, left = Labels(judged, gold[judged]), np.delete(np.arange(len(gold)), judged)
        said = remaining(
            labels, held_out(features, labels), fit(features, labels).log_odds(features, left)
        )
        yield said["expected"], said["low"], said["high"], int(gold[left].sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--random-share", type=float, default=RANDOM_SHARE)
    args = parser.parse_args()
    seeds = range(args.seeds)
    with tempfile.TemporaryDirectory() as scratch:
        for name, corpus, candidates, gold in tasks(args.data, Path(scratch)):
            scores = {
                m: candidates[m].fill_null(0).to_numpy().astype(float)
                for m in measures_of(candidates)
            }
            best = max(scores, key=lambda measure: average_precision(gold, scores[measure]))
            base = average_precision(gold, scores[best])
            ties = [np.random.default_rng(seed).random(len(gold)) for seed in seeds]
            effort = np.mean([needed(np.lexsort((tie, -scores[best])), gold) for tie in ties])
            print(
                f"{name}: {len(gold)} candidates, {gold.sum()} gold; "
                f"{best}: AP {base:.3f}, {effort:.0f} judgements"
            )
            plain = candidates.select(
                "expression", "pos", *(m for m in scores if m != "nested_share")
            )
            settings = {"list": describe(plain), "corpus": describe(candidates, corpus)}
            if args.encoder:
                encoder = load_encoder(args.encoder)
                settings["list and encoder"] = describe(plain, None, encoder)
                settings["corpus and encoder"] = describe(candidates, corpus, encoder)
            for setting, features in settings.items():
                every = Labels(np.arange(len(gold)), gold)
                found = [average_precision(gold, held_out(features, every, seed=s)) for s in seeds]
                orders = [judge(features, gold, seed, args.random_share) for seed in seeds]
                efforts = [needed(order, gold) for order in orders]
                said = np.array([list(estimates(features, gold, order)) for order in orders])
                covered = ((said[..., 1] <= said[..., 3]) & (said[..., 3] <= said[..., 2])).mean()
                print(
                    f"  {setting:18} AP {np.mean(found):.3f} ({min(found):.3f}-{max(found):.3f}) "
                    f"{np.mean(found) / base:.2f}x; judgements {np.mean(efforts):.0f} "
                    f"({min(efforts)}-{max(efforts)}) {np.mean(efforts) / effort:.0%}; remaining "
                    f"{said[..., 0].mean(0).round()} of {said[..., 3].mean(0).round()}, "
                    f"inside the interval {covered:.0%}",
                    flush=True,
                )


if __name__ == "__main__":
    main()

"""Compositionality, relations, probes and translations against public labels.

Example: python -m benchmarks.learning_meaning DATA translations
"""

import argparse
import random
import tempfile
import zlib
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

from acquisition.candidate_files.reading import read_candidates
from acquisition.corpus import display
from acquisition.corpus.build import build_index
from acquisition.extraction.plan import plan_run
from acquisition.extraction.run import extract
from acquisition.extraction.spec import RunSpec
from acquisition.languages import get_language
from acquisition.readers import ReadOptions, read_corpus
from annotation.learning.bilingual import translations as bilingual
from annotation.learning.bilingual.parallel import Parallel
from annotation.learning.catalogue import COMPOSITIONS, METHODS
from annotation.learning.encoder import SUGGESTED_ENCODER, load_encoder
from annotation.learning.interface import File, Materials
from annotation.learning.meaning import classifier, probing
from annotation.learning.meaning.compositionality import MIN_OCCURRENCES
from annotation.learning.meaning.examples import Example
from benchmarks.learning import PATTERNS
from workspace.progress import unreported

ENGLISH = get_language("en")
# Model-labelled: whether a suggestion translates its expression in full, by the pair's checksum.
VERDICTS = Path(__file__).with_name("learning_translations.tsv")
SAMPLE = 50


def compositionality(data: Path, folder: Path, encoder: str) -> None:
    """The odd rows guided the design; the even ones are held out."""
    table = pl.read_csv(data / "farahmand-compounds/nonComp-judgments.csv", has_header=False)
    compounds, votes = table.to_series(0), table[:, 1:].sum_horizontal().to_numpy()
    idiomatic, model = votes > 2, load_encoder(encoder)

    def show(name: str, scores: np.ndarray) -> None:
        truth, guesses = idiomatic[1::2], scores[1::2]
        draws = np.random.default_rng(0).integers(len(truth), size=(500, len(truth)))
        low, high = np.percentile([roc_auc_score(truth[d], guesses[d]) for d in draws], [2.5, 97.5])
        print(
            f"{name}: AUC {roc_auc_score(truth, guesses):.3f} held out ({low:.2f} to {high:.2f}), "
            f"{roc_auc_score(idiomatic[::2], scores[::2]):.3f} on the other half"
        )

    for name in COMPOSITIONS:
        candidates = compounds.to_frame("expression")
        materials = Materials(ENGLISH, candidates, None, model, options={"composition": name})
        _, columns = METHODS["meaning"].module.study(materials, folder, unreported)
        show(name, -columns["compositionality"].to_numpy())
    inputs = probing.describe(model, [Example(each.split(), [0, 1]) for each in compounds])
    scores = np.zeros(len(compounds))
    for train, test in classifier.splits(compounds):
        fitted = classifier.train(inputs[train], idiomatic[train], probing.STRENGTH)
        scores[test] = fitted.probabilities(inputs[test])[:, 1]
    show("a probe, cross-validated", scores)


def vectors(data: Path, folder: Path, encoder: str) -> None:
    """Whether frequent candidates that WordNet lists score as less compositional than others."""
    treebanks = [*(data / "ud-english-ewt").glob("*.conllu.gz")]
    files = sorted([*treebanks, *(data / "books-en").glob("*.txt")])
    corpus = build_index(read_corpus(files, ReadOptions("en")), folder / "index", language="en")
    spec = RunSpec.from_json({"patterns": PATTERNS, "min_freq": MIN_OCCURRENCES})
    candidates = extract(plan_run(spec, [corpus]))
    gold = read_candidates(data / "oewn/multiword-lemmas.tsv.gz")["expression"].str.to_lowercase()
    table = candidates.with_columns(listed=pl.col("expression").is_in(gold.implode()))
    print(f"{corpus.words:,} words")
    for name, model in [("add", None), ("fulladd", None), ("matrix", None), ("", encoder)]:
        options = {"composition": name}
        materials = Materials(
            ENGLISH, candidates, corpus, model and load_encoder(model), {}, options
        )
        _, columns = METHODS["meaning"].module.study(materials, folder, unreported)
        scored = table.hstack(columns).drop_nulls("compositionality")
        for (verbal,), part in sorted(scored.group_by(pl.col("pos") == "VERB ADP")):
            print(
                f"{name or model}, {'verbal' if verbal else 'nominal'}: "
                f"AUC {roc_auc_score(part['listed'], -part['compositionality']):.3f} on "
                f"{part.height}, of which {part['listed'].sum()} listed"
            )


def classifiers(data: Path, folder: Path, encoder: str) -> None:
    tasks = [("relations", data / "tratz-2011", "%s.tsv")]
    for task in sorted(filter(Path.is_dir, (data / "lexcomp").iterdir())):
        tasks.append(
            ("probing", task, "%s.jsonl" if (task / "val.jsonl").exists() else "ids_%s.jsonl")
        )
    for method, task, names in tasks:
        files = {
            role: File(task / (names % split), split)
            for role, split in [("examples", "train"), ("test", "val")]
        }
        materials = Materials(ENGLISH, encoder=load_encoder(encoder), files=files)
        found = METHODS[method].module.study(materials, folder, unreported).report["scores"][0]
        print(
            task.name, {name: round(value, 3) for name, value in found.items() if name != "split"}
        )


def translations(data: Path, folder: Path, encoder: str) -> None:
    """English to French. The design was guided by English to Portuguese."""
    sides = {"source": "ud-english-pud", "target": "ud-french-pud"}
    files = {
        role: File(next((data / name).glob("*.conllu.gz")), f"{name}.conllu.gz")
        for role, name in sides.items()
    }
    bilingual.study(Materials(ENGLISH, files=files), folder, unreported)
    parallel = Parallel.open(folder)
    source, everywhere = parallel.source, np.arange(parallel.source.size)
    tags, words = (
        display.values(source, "upos", everywhere),
        source.keys().text(source.keys().at(everywhere)),
    )
    nominal = tags.is_in(["ADJ", "NOUN"]) & (tags.shift(-1) == "NOUN")
    counts = Counter((words + " " + words.shift(-1)).filter(nominal))
    verdicts = dict(pl.read_csv(VERDICTS, separator="\t").rows())
    for name, repeated in [("seen twice or more", True), ("seen once", False)]:
        right = 0
        for key in random.Random(0).sample(
            sorted(k for k in counts if (counts[k] > 1) == repeated), SAMPLE
        ):
            best = next((each.text for each in parallel.translations(parallel.find(key))), "")
            verdict = verdicts.get(zlib.crc32(f"{key} = {best}".encode()), "unlabelled")
            print(f"  {verdict}: {key} = {best}")
            right += verdict == "right"
        print(f"{name}: {right} of {SAMPLE} right")


if __name__ == "__main__":
    parts = {each.__name__: each for each in (compositionality, vectors, classifiers, translations)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--encoder", default=SUGGESTED_ENCODER)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        parts[args.part](args.data, Path(scratch), args.encoder)

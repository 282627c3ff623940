"""Learn from judged candidates, and rank them all.

Adds the column `learned`, the probability of being admitted, and sorts by it. With --corpus it
also learns from each candidate's spread, neighbours and syntax, which ranks better.

Example: phrasewright rank candidates.tsv --labels judged.csv --positive mwe
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from phrasewright import studying
from phrasewright.terminal import note, output, progress_bar
from workspace.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from acquisition.languages import Language
    from annotation.learning.ranker.model import Labels
    from annotation.learning.ranker.report import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("candidates", type=Path, metavar="CANDIDATES", help="what extract wrote")
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--labels", type=Path, metavar="TABLE", help="a column of expressions and one of labels"
    )
    source.add_argument(
        "--gold", type=Path, metavar="FILE", help="the good expressions; all others count as bad"
    )
    parser.add_argument(
        "--positive", action="append", metavar="LABEL", help="a label that admits; may be repeated"
    )
    studying.add_corpus_option(parser, "the files or index that the candidates came from")
    parser.add_argument("--encoder", metavar="NAME", help=studying.ENCODER_HELP)
    parser.add_argument("--ranker", type=Path, metavar="FILE", help="apply a saved ranker")
    parser.add_argument("--save", type=Path, metavar="FILE", help="save the ranker as JSON")
    studying.add_study_options(parser)


def run(args: argparse.Namespace) -> None:
    if not (args.labels or args.gold or args.ranker):
        raise InputError("give --labels, --gold or a saved --ranker")
    if bool(args.labels) != bool(args.positive):
        raise InputError("--labels and --positive go together, as in --positive mwe")

    import polars as pl
    from scipy.special import expit

    from annotation.learning.ranker import portable
    from annotation.learning.ranker.features import LEARNED, describe
    from annotation.learning.ranker.model import MIN_EACH
    from annotation.learning.ranker.report import study
    from annotation.learning.ranker.validation import Lesson

    borrowed = None
    if args.ranker:
        with args.ranker.open("rb") as stream:
            data = stream.read(portable.MAX_FILE_BYTES + 1)
        borrowed = portable.read_ranker(data, args.ranker.name)
    with studying.materials_of(args) as (materials, _), progress_bar("Ranking") as progress:
        candidates, language = materials.candidates, materials.language
        assert candidates is not None
        labels = _labels(args, candidates, language)
        features = describe(candidates, materials.corpus, materials.encoder, progress)
    if borrowed:
        borrowed.check_fits(features, language, args.ranker.name)
    model, report = study(Lesson(candidates, features, labels, language, borrowed))
    if model is None and borrowed:
        raise InputError(
            f"this ranker is for “{borrowed.language}”, and these candidates are {language.name}. "
            "In another language it is used only if it wins on your labels: give --labels, or "
            "put --language right",
            args.ranker.name,
        )
    if model is None or (args.save and labels.fewest < MIN_EACH):
        raise InputError(
            f"learning takes at least {MIN_EACH} good and {MIN_EACH} bad candidates; there are "
            f"{report['admitted']} good and {report['labels'] - report['admitted']} bad"
        )
    learned = pl.Series(LEARNED, expit(model.log_odds(features))).round_sig_figs(6)
    ranked = candidates.with_columns(learned).sort(LEARNED, descending=True, maintain_order=True)
    if args.save:
        ranker = portable.pack(model, features, labels, candidates["expression"], language)
        with output(args.save) as stream:
            stream.write(portable.write_ranker(ranker))
            studying.write_results(args, ranked, report)
    else:
        studying.write_results(args, ranked, report)
    _summarise(report)


def _labels(args: argparse.Namespace, candidates: "pl.DataFrame", language: "Language") -> "Labels":
    from acquisition.candidate_files.reading import read_candidates
    from annotation.learning.ranker.labels import gold_labels, match_labels, read_labels
    from annotation.learning.ranker.model import NO_LABELS

    if args.gold:
        entries = read_candidates(args.gold, code_page=language.code_page)["expression"]
        return gold_labels(candidates, entries, language)
    if not args.labels:
        return NO_LABELS
    votes = read_labels(args.labels, args.positive, language)
    labels, unmet = match_labels(candidates, votes, language)
    if unmet:
        note(f"Labelled expressions that are not among the candidates: {unmet:,}.")
    return labels


def _summarise(report: "Report") -> None:
    note(f"Labels: {report['labels']:,}, of which {report['admitted']:,} good.")
    if report["source"] != "labels":
        note(f"Ranked by: {report['source']}.")
    if ranker := report["ranker"]:
        line = f"Cross-validated average precision: {ranker['average_precision']:.3f}"
        if best := report["best_measure"]:
            line += f"; of the best single measure, {best['name']}: {best['average_precision']:.3f}"
        note(f"{line}.")
    if left := report["remaining"]:
        between = f"{left['low']:,} to {left['high']:,}"
        note(f"Good ones still unlabelled: about {left['expected']:,} ({between}).")

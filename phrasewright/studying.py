"""What the commands that learn have in common: their materials, and how results are written."""

import argparse
import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from phrasewright.reading import add_read_options
from phrasewright.terminal import add_output_option, note, output, progress_bar
from workspace.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from annotation.learning.interface import Findings, Materials, Suggestion

ENCODER_HELP = (
    "a pretrained ONNX encoder: a folder, or a name on Hugging Face such as "
    "Xenova/all-MiniLM-L6-v2, which is downloaded once"
)


def add_study_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--report", type=Path, metavar="FILE", help="write the figures as JSON")
    add_output_option(parser)


def add_language_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", metavar="CODE", help="by default, recognised from the input")


def add_corpus_option(parser: argparse.ArgumentParser, why: str, required: bool = False) -> None:
    parser.add_argument("--corpus", type=Path, nargs="+", required=required, help=why)
    add_read_options(parser)


def add_classifier_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("examples", type=Path, metavar="EXAMPLES", help="the labelled examples")
    parser.add_argument("--encoder", required=True, metavar="NAME", help=ENCODER_HELP)
    parser.add_argument("--test", type=Path, metavar="FILE", help="other examples, to test on")
    add_language_option(parser)
    add_study_options(parser)


@contextmanager
def materials_of(args: argparse.Namespace, *roles: str) -> Iterator[tuple["Materials", Path]]:
    """What the arguments name, and an empty folder. `roles` are the arguments that are files."""
    from acquisition.analysis.other_languages import recognise_language
    from acquisition.candidate_files.reading import read_candidates
    from acquisition.corpus.combined import combine
    from acquisition.languages import UNDETERMINED, get_language
    from annotation.learning.encoder import load_encoder
    from annotation.learning.interface import File, Materials
    from phrasewright.corpora import opened

    given, language = vars(args), get_language(args.language)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, ExitStack() as stack:
        candidates = corpus = None
        if given.get("candidates"):
            candidates = read_candidates(args.candidates, code_page=language.code_page)
            if candidates.is_empty():
                raise InputError("there are no candidates here", args.candidates.name)
        if given.get("corpus"):
            corpus = combine(stack.enter_context(opened(args.corpus, args)), args.language)
            language = corpus.language
        if language.code == UNDETERMINED and candidates is not None:
            language = recognise_language(" ".join(candidates["expression"].head(2_000)))
        encoder = load_encoder(args.encoder) if given.get("encoder") else None
        files = {role: File(given[role], given[role].name) for role in roles if given[role]}
        yield Materials(language, candidates, corpus, encoder, files, given), Path(scratch)


def study(method: str, materials: "Materials", folder: Path) -> "Findings":
    from annotation.learning.catalogue import METHODS

    with progress_bar(METHODS[method].title) as progress:
        return METHODS[method].module.study(materials, folder, progress)


def write_results(
    args: argparse.Namespace, frame: "pl.DataFrame | None", report: Mapping[str, Any]
) -> None:
    """The table in the format that the output's name suggests, and the report if it is wanted."""
    from acquisition.candidate_files.writing import candidate_format, write_candidates

    with output(args.output) as stream:
        if frame is not None:
            stream.writelines(write_candidates(frame, candidate_format(None, args.output)))
        if args.report:
            with output(args.report) as figures:
                figures.write(json.dumps(report, ensure_ascii=False, indent=1).encode() + b"\n")


def suggestion_table(found: Sequence[tuple[str, "Suggestion"]]) -> "pl.DataFrame":
    import polars as pl

    rows = [
        (
            about,
            each.kind,
            each.text,
            each.score,
            each.count,
            "inferred" if each.inferred else each.note or None,
        )
        for about, each in found
    ]
    texts = dict.fromkeys(["expression", "kind", "suggestion"], pl.String())
    schema = pl.Schema(texts | {"score": pl.Float64(), "count": pl.Int64(), "note": pl.String()})
    return pl.DataFrame(rows, schema=schema, orient="row")


def note_scores(report: Mapping[str, Any]) -> None:
    for each in report["scores"]:
        note(
            f"On {each['examples']:,} examples ({each['split']}): accuracy {each['accuracy']:.3f}, "
            f"weighted F1 {each['weighted_f1']:.3f}; always the commonest label: "
            f"{each['majority_accuracy']:.3f} and {each['majority_f1']:.3f}."
        )

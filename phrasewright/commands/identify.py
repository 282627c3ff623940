"""Mark the expressions in a corpus, from a lexicon or as learned from annotated text.

A lexicon is any export that can be imported, a table, or a list with an expression a line.
CoNLL-U and cupt files come back as they were, but for the PARSEME:MWE column.

Examples:
  phrasewright identify report.docx --lexicon lexicon.json --to joined
  phrasewright identify test.cupt --train train.cupt dev.cupt -o system.cupt
"""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from acquisition.corpus.combined import combine
from acquisition.corpus.display import render
from acquisition.corpus.index import Corpus, is_index
from acquisition.languages import UNDETERMINED, Language, get_language
from acquisition.readers.sources import list_files
from annotation.spans.handover import FORMS, Marked, Origin, conllu_files, hand_over
from annotation.spans.span import Annotations, Span
from lexicon.entries.shape import Entry
from lexicon.identification.explanation import explained
from lexicon.identification.identifier import Identifier, Outcome, annotations_in
from phrasewright.corpora import opened
from phrasewright.reading import add_read_options
from phrasewright.terminal import add_output_option, note, output, progress_bar
from workspace.errors import InputError
from workspace.progress import stage

PHRASE_FLAGS = "phrase-flags"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, metavar="CORPUS", help="a file, a folder or an index")
    parser.add_argument("--lexicon", type=Path, metavar="FILE", help="find this file's entries")
    parser.add_argument(
        "--train",
        type=Path,
        nargs="+",
        action="extend",
        metavar="FILE.cupt",
        help="learn from these which matches are real, and what new expressions look like",
    )
    parser.add_argument(
        "--encoder",
        metavar="NAME|FOLDER",
        help="with --train: also use this pretrained ONNX encoder (needs the encoder extra)",
    )
    parser.add_argument(
        "--to",
        type=str.lower,
        choices=[*FORMS, PHRASE_FLAGS],
        default="cupt",
        help="cupt (default); json, with offsets, senses and reasons; joined text; flags, a 0 or 1 "
        f"for each sentence; {PHRASE_FLAGS}, if CORPUS is a Moses phrase table",
    )
    add_output_option(parser)
    add_read_options(parser)


def run(args: argparse.Namespace) -> None:
    if not args.lexicon and not args.train:
        raise InputError("give --lexicon FILE, --train FILE.cupt, or both")
    if args.encoder and not args.train:
        raise InputError("--encoder goes only with --train")
    if args.to == PHRASE_FLAGS:
        _flag_phrase_table(args)
        return
    with ExitStack() as stack:
        corpus = combine(stack.enter_context(opened([args.corpus], args)), args.language)
        entries, language = _entries(args, corpus)
        if language.before_lowering:
            corpus = combine([corpus], language.code)
        identifier = Identifier(entries, language)
        teachers = stack.enter_context(opened(args.train or [], args, separately=True))
        stream = stack.enter_context(output(args.output))
        progress, model = stack.enter_context(progress_bar("Identifying")), None
        if teachers:
            training, spans = _training(teachers, corpus.language)
            model = identifier.learn(training, spans, corpus, args.encoder, stage(progress, 0, 0.7))
            progress = stage(progress, 0.7, 1)
        rewritten = args.to == "cupt" and not is_index(args.corpus)
        paths = [path for path, _ in list_files([args.corpus])] if rewritten else []
        origin, detailed = Origin(corpus, conllu_files(paths, corpus)), args.to == "json"
        outcomes = identifier.outcomes(corpus, model, senses=detailed, progress=progress)
        stream.writelines(hand_over(origin, _marked(outcomes, detailed), args.to))


def _training(corpora: Sequence[Corpus], language: Language) -> tuple[Corpus, Annotations]:
    spans: dict[int, list[Span]] = {}
    first = 0
    for corpus in corpora:
        if not (own := annotations_in(corpus)):
            cause = "no sentence is annotated here; --train needs annotated cupt files"
            raise InputError(cause, corpus.name)
        spans |= {first + sentence: found for sentence, found in own.items()}
        first += corpus.sentence_count
    return combine(corpora, language.code), spans


def _marked(outcomes: Iterator[Outcome], detailed: bool) -> Iterator[Marked]:
    for outcome in outcomes:
        yield from explained(outcome) if detailed else map(Marked, outcome.spans())


def _entries(args: argparse.Namespace, corpus: Corpus | None) -> tuple[list[Entry], Language]:
    language = corpus.language if corpus else get_language(args.language)
    if not args.lexicon:
        return [], language
    from acquisition.analysis.other_languages import recognise_language
    from lexicon.entries.headwords import analyse
    from lexicon.formats.reading import read_lexicon
    from lexicon.identification.screening import possible_in

    known = language.code != UNDETERMINED
    contents = read_lexicon(args.lexicon, language=language.code if known else None)
    if not known and contents.header.language not in ("", UNDETERMINED):
        language = get_language(contents.header.language)
    elif not known and corpus:
        sample = np.arange(0, corpus.sentence_count, corpus.sentence_count // 300 + 1)
        language = recognise_language(" ".join(render(corpus, sample).texts))
    elif not known:
        raise InputError("the lexicon names no language: give --language")
    entries = [entry for entry in contents.entries if entry.status != "rejected"]
    for line in contents.notes:
        note(line)
    if corpus and not args.train:
        entries = possible_in(corpus, entries, language)
    analyse(entries, language)
    return entries, language


def _flag_phrase_table(args: argparse.Namespace) -> None:
    from lexicon.identification.phrase_tables import flag_pairs

    if args.train:
        raise InputError(f"--to {PHRASE_FLAGS} goes only with --lexicon")
    identifier = Identifier(*_entries(args, None))
    with output(args.output) as stream:
        stream.writelines(flag_pairs(args.corpus, identifier, args.analyser))

"""Find candidate expressions in a corpus and rank them.

Writes a table, best first: expression, pos, freq and a column for each measure.

Examples:
  phrasewright extract book.txt --preset noun-terms
  phrasewright extract corpus.conllu --ngrams 2:3 --min-freq 3 --measures pmi,ll --sort ll
  phrasewright extract corpus.conllu --pattern '[upos="VERB"] []{0,3} [upos="ADP"]' -o verbs.tsv
  phrasewright extract corpus.conllu --pattern '[upos="VERB"] >obj [upos="NOUN"]'
"""

import argparse
import re
from contextlib import ExitStack
from dataclasses import fields
from pathlib import Path

from acquisition.candidate_files.writing import (
    CANDIDATE_FORMATS,
    candidate_format,
    write_candidates,
    write_keys,
)
from acquisition.corpus.combined import combine
from acquisition.extraction.methods import METHODS
from acquisition.extraction.plan import columns_needed, plan_run
from acquisition.extraction.run import extract
from acquisition.extraction.spec import KEYS, TAGS, RunSpec
from acquisition.languages import get_language
from acquisition.measures import DEFAULT_MEASURES, MEASURES
from acquisition.patterns.checks import unmatched_values
from acquisition.patterns.matcher import MODES
from acquisition.patterns.notations import parse_patterns
from acquisition.presets import PRESETS
from phrasewright.corpora import add_corpus_arguments, opened, pointing_at_faults
from phrasewright.count_options import add_count_options, with_counts
from phrasewright.terminal import add_output_option, note, output, progress_bar
from workspace.errors import InputError
from workspace.text import decode


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("what to look for").add_argument
    add("--preset", metavar="NAME", help=", ".join(PRESETS))
    add("--pattern", dest="patterns", action="extend", nargs="+", metavar="CQL", help="one or more")
    add(
        "--patterns",
        dest="pattern_path",
        type=Path,
        metavar="FILE",
        help="CQL, one pattern a line, or mwetoolkit's XML or textual patterns",
    )
    add("--ngrams", metavar="MIN:MAX", help="all word sequences of these lengths, such as 2:3")
    add("--method", choices=METHODS, help="--ngrams sets the lengths for LocalMaxs")
    add("--mode", choices=MODES, help="which of the matches that start at a word (default: all)")
    add("--no-overlap", dest="overlap", action="store_false", help="with longest or shortest")
    add("--order", metavar="LABELS", help="the output order of labelled words, such as v,n")

    add = parser.add_argument_group("telling candidates apart").add_argument
    add("--key", choices=KEYS, help="default: lemma")
    add("--by-pos", action="store_true", help="one candidate for each sequence of tags")
    add("--tags", choices=TAGS, help="the layer that gives pos (default: upos)")
    add("--keep-case", action="store_true", help="one candidate for each letter case")

    add = parser.add_argument_group("filters").add_argument
    add("--min-freq", metavar="N", help="default: 1; presets scale it to the corpus")
    add("--min-length", metavar="N", help="in words")
    add("--max-length", metavar="N")
    add(
        "--stop-words",
        dest="stop_list",
        metavar="FILE|default|none",
        help="words that may not begin or end a candidate; default is the language's list",
    )
    add("--skip-punctuation", action="store_true", default=None, help="and web addresses")
    add("--exclude", dest="exclusions", type=Path, metavar="FILE", help="expressions to leave out")

    add = parser.add_argument_group("scores and output").add_argument
    add(
        "--measures",
        metavar="NAMES",
        help=f"default: {','.join(DEFAULT_MEASURES)}. All: {', '.join(MEASURES)}",
    )
    add(
        "--sort",
        metavar="MEASURE",
        help="or freq (default: the preset's, or the first measure named)",
    )
    add("--reference", type=Path, metavar="CORPUS", help="general text, for contrastive measures")
    add("--per-corpus", action="store_true", help="count and score in each CORPUS too")
    add("--forms", action="store_true", help="add the commonest spelling, as presets do")
    add("--nested", action="store_true", help="add the longer candidate that each stands inside")
    add("--format", choices=CANDIDATE_FORMATS, help="default: by the name after -o, else tsv")
    add_output_option(parser)
    add_count_options(parser)
    add_corpus_arguments(parser, count="*")


def run(args: argparse.Namespace) -> None:
    # --pattern takes any number of values, so it also swallows the corpora that follow it.
    while len(args.patterns or ()) > 1 and not re.search(r"""[\[\"']""", args.patterns[-1]):
        args.corpus.insert(0, Path(args.patterns.pop()))
    if not args.corpus:
        raise InputError("name a CORPUS: a file, a folder or an index")
    with pointing_at_faults(), ExitStack() as stack:
        spec, file_format = _specification(args), candidate_format(args.format, args.output)
        stream = stack.enter_context(output(args.output))
        show_forms = bool(args.forms or spec.preset)
        forms = show_forms or args.nested or bool(args.counts)
        columns = columns_needed(spec, forms)
        corpora = stack.enter_context(opened(args.corpus, args, columns, spec.per_corpus))
        reference = None
        if args.reference:
            reference = combine(stack.enter_context(opened([args.reference], args, columns)))
        plan = plan_run(spec, corpora, reference, forms)
        with progress_bar("Extracting") as progress:
            candidates = extract(plan, progress)
        if args.counts:
            candidates = with_counts(args, candidates, plan.corpus.language, plan.measures)
        hidden = ["identity", "form"] if not show_forms else ["identity"]
        hidden += [] if args.nested else ["nested_in", "nested_share"]
        candidates = candidates.drop(hidden, strict=False)
        if show_forms:
            first = ["expression", "pos", "freq", "form"]
            candidates = candidates.select(
                *first, *(c for c in candidates.columns if c not in first)
            )
        if file_format is CANDIDATE_FORMATS["tsv"]:
            stream.writelines(write_keys(candidates))
        else:
            stream.writelines(write_candidates(candidates, file_format, plan.keys))
        if not candidates.height:
            hints = [] if spec.preset else unmatched_values(plan.corpus, plan.patterns)[:3]
            least = f" with a frequency of at least {plan.min_freq}" if plan.min_freq > 1 else ""
            note(" ".join([f"No candidates{least}.", *hints]))


def _specification(args: argparse.Namespace) -> RunSpec:
    settings = {field.name: getattr(args, field.name, None) for field in fields(RunSpec)}
    if not any((args.preset, args.patterns, args.pattern_path, args.ngrams, args.method)):
        raise InputError("say what to look for, such as --preset noun-terms or --ngrams 2:3")
    # Files lose their duplicates as they are read; an index keeps them, to be skipped.
    settings["skip_duplicates"] = args.drop_duplicates
    if path := args.pattern_path:
        settings["pattern_file"] = text = decode(path.read_bytes(), path.name)
        parse_patterns(text, path.name)  # so that errors name the file
    if args.stop_list in ("default", "none"):
        settings["stop_words"] = args.stop_list == "default"
    elif args.stop_list:
        settings["stop_words"] = _listed(Path(args.stop_list), args.language)
    if args.exclusions:
        settings["exclude"] = _listed(args.exclusions, args.language)
    return RunSpec.from_json(settings)


def _listed(path: Path, language_code: str | None) -> list[str]:
    """A list's entries as typed and, since keys are lemmas, as analysed."""
    from acquisition.analysis.headwords import analyse_headwords
    from acquisition.candidate_files.reading import read_candidates

    language = get_language(language_code)
    texts = read_candidates(path, code_page=language.code_page)["expression"].to_list()
    analysed = analyse_headwords(texts, language)
    return texts + [language.key(word.lemma for word in words) for words in analysed]

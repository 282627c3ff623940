"""List a word's collocates by grammatical relation: its word sketch.

Example: phrasewright sketch corpus.conllu --lemma decision
"""

import argparse
import json

from acquisition.collocations.sketch import DEFAULT_MIN_FREQ, DEFAULT_TOP, word_sketch
from acquisition.corpus.combined import combine
from phrasewright.corpora import add_corpus_arguments, opened
from phrasewright.terminal import add_output_option, note, output
from workspace.tables import CONTENT_TYPES, write_table

_COLUMNS = ("expression", "collocate", "form", "freq", "logdice")
_LAYERS = frozenset({"word", "lemma", "upos", "head", "deprel", "space_after", "surface"})


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--lemma", required=True, metavar="WORD", help="a lemma, or one of its forms")
    add("--pos", default="", metavar="TAG", help="default: its commonest tag")
    add("--min-freq", type=int, default=DEFAULT_MIN_FREQ, metavar="N", help="default: %(default)s")
    add("--top", type=int, default=DEFAULT_TOP, metavar="N", help="a relation (%(default)s)")
    add("--json", action="store_true", help="write JSON, not a table")
    add_output_option(parser)
    add_corpus_arguments(parser)


def run(args: argparse.Namespace) -> None:
    with output(args.output) as stream, opened(args.corpus, args, _LAYERS) as corpora:
        corpus = combine(corpora, args.language, args.drop_duplicates)
        sketch = word_sketch(corpus, args.lemma, args.pos, min_freq=args.min_freq, top=args.top)
        if args.json:
            stream.write(json.dumps(sketch, ensure_ascii=False).encode() + b"\n")
            return
        rows = [
            [relation["title"], *(collocate[name] for name in _COLUMNS)]  # type: ignore[literal-required]
            for relation in sketch["relations"]
            for collocate in relation["collocates"]
        ]
        suffix = args.output.suffix.lower()[1:] if args.output else ""
        format = suffix if suffix in CONTENT_TYPES else "tsv"
        stream.writelines(write_table(["relation", *_COLUMNS], rows, format))
    word = " ".join(filter(None, [sketch["lemma"], sketch["pos"]]))
    note(f"{word}: {sketch['freq']:,} occurrences; relations from {sketch['basis']}.")

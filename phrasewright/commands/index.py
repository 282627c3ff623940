"""Index a corpus once, so that later commands start at once.

An index is a folder. Give it to `extract` or `concordance` in place of the files.

Example:
  phrasewright index treebank/*.conllu --language en -o treebank.index
"""

import argparse
from pathlib import Path

from acquisition.corpus.index import is_index
from phrasewright.corpora import add_corpus_arguments, index_files
from phrasewright.terminal import note
from workspace.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser, indexes=False)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="DIR", required=True, help="the folder to make"
    )


def run(args: argparse.Namespace) -> None:
    for path in filter(is_index, args.corpus):
        raise InputError("this is an index already; give the files it was made from", str(path))
    corpus = index_files(args.corpus, args.output, args)
    note(
        f"Indexed {corpus.words:,} words in {corpus.sentence_count:,} sentences. "
        f"Documents: {corpus.document_count:,}. Layers: {', '.join(corpus.manifest['layers'])}."
    )

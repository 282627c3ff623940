"""Flagging the pairs of a Moses phrase table whose source phrase holds an expression."""

import html
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from acquisition.analysis import load_analyser
from acquisition.corpus.build import build_index
from acquisition.corpus.tokens import Token, blocks_of
from annotation.spans.cupt import lines_of, sources_of
from lexicon.identification.identifier import Identifier
from workspace.errors import InputError
from workspace.files import scratch_folder
from workspace.wording import gettext as _

SEPARATOR = " ||| "
# Moses takes the logarithm of a score, so these stand for 0 and 1.
ABSENT, PRESENT = "1", "2.718"
PAIRS_AT_ONCE = 100_000


def flag_pairs(path: Path, identifier: Identifier, analyser: str | None = None) -> Iterator[bytes]:
    """The table with one more score on each line."""
    for source in sources_of(path):
        lines = ((n, line) for n, line in enumerate(lines_of(source), 1) if line.strip())
        while batch := list(islice(lines, PAIRS_AT_ONCE)):
            pairs = []
            for number, line in batch:
                fields = line.rstrip("\r\n").lstrip("\ufeff").split(SEPARATOR)
                if len(fields) < 3 or not fields[0].strip():
                    raise InputError(
                        _("expected source ||| target ||| scores"), source.name, number
                    )
                pairs.append(fields)
            holding = _holding(list({fields[0]: None for fields in pairs}), identifier, analyser)
            for fields in pairs:
                fields[2] += f" {PRESENT if fields[0] in holding else ABSENT}"
            yield "".join(SEPARATOR.join(fields) + "\n" for fields in pairs).encode()


def _holding(phrases: list[str], identifier: Identifier, analyser: str | None) -> set[str]:
    forms = [[html.unescape(word) for word in phrase.split()] for phrase in phrases]
    layers = load_analyser(analyser, identifier.language).annotate(forms)
    rows = zip(*layers.values(), strict=True)
    sentences = (
        [Token(form)._replace(**dict(zip(layers, next(rows), strict=True))) for form in words]
        for words in forms
    )
    with scratch_folder() as folder:
        blocks = blocks_of(sentences, "phrases")
        corpus = build_index(blocks, folder / "index", language=identifier.language.code)
        spans = [each for outcome in identifier.outcomes(corpus) for each in outcome.spans()]
    return {phrase for phrase, found in zip(phrases, spans, strict=True) if found}

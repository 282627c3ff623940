"""Evaluating a stored run against a list."""

from collections.abc import Hashable
from functools import lru_cache

from acquisition.candidates import storage
from acquisition.evaluation.gold import Gold, listed_gold
from acquisition.evaluation.metrics import Evaluation, evaluate
from acquisition.languages import get_language
from acquisition.models import Run, WordList
from acquisition.services.candidates import run_candidates, run_stamp
from acquisition.services.plans import run_corpus
from acquisition.services.word_lists import word_list_rows


def run_against_list(
    run: Run, word_list: WordList, *, lemmatise: bool = False, attested: int = 0
) -> Evaluation:
    """What `evaluate` gives for the run's download. With `attested`, rarer entries are left out."""
    version = (run_stamp(run), word_list.created_at)
    return _against_list(run, word_list, lemmatise, attested, version)


# Choosing other curves asks for the same figures again.
@lru_cache(maxsize=16)
def _against_list(
    run: Run, word_list: WordList, lemmatise: bool, attested: int, version: Hashable
) -> Evaluation:
    return evaluate(
        storage.as_extracted(run_candidates(run)),
        _gold(word_list, word_list.created_at),
        lemmatise=lemmatise,
        attested_in=(run_corpus(run), attested) if attested else None,
    )


@lru_cache(maxsize=4)
def _gold(word_list: WordList, version: Hashable) -> Gold:
    rows = word_list_rows(word_list)
    analysed = {} if word_list.kind == WordList.Kind.STOP else dict(rows["text", "key"].iter_rows())
    return listed_gold(rows["text"], get_language(word_list.project.language), analysed)

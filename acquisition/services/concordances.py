"""Concordances of a pattern or a candidate, and the text around one of their lines."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from acquisition.evidence import concordance as core
from acquisition.evidence.concordance import View
from acquisition.models import Corpus, Run
from acquisition.patterns.notations import parse_patterns
from acquisition.services.candidates import candidate_get
from acquisition.services.indexes import corpora_named, corpora_open
from acquisition.services.plans import run_plan
from workspace.errors import ConflictError
from workspace.models import Ability, Member


def pattern_concordance(
    *,
    by: Member,
    corpora: Sequence[int],
    pattern: str,
    view: View,
    mode: str = "all",
    overlap: bool = True,
) -> dict[str, Any]:
    """`pattern` may hold several, one a line."""
    by.require(Ability.CURATE)
    chosen = corpora_named(project=by.project, ids=corpora)
    patterns = [pattern.strip()]
    if "\n" in patterns[0] and not patterns[0].startswith(("<?", "<!", "<pat")):
        patterns = [parsed.source for parsed in parse_patterns(patterns[0], _("the patterns"))]
    page = core.pattern_concordance(corpora_open(chosen), patterns, view, mode, overlap)
    return _with_corpus_ids(page, chosen)


def candidate_concordance(*, run: Run, candidate_id: int, view: View) -> dict[str, Any]:
    candidate = candidate_get(run, candidate_id)
    page = core.candidate_concordance(
        run_plan(run), candidate["key"], candidate["pos"], view, candidate["freq"]
    )
    return _with_corpus_ids(page, list(run.corpora.order_by("pk")))


def sentence_context(*, corpus: Corpus, sentence: int) -> core.Context:
    if not corpus.ready:
        raise ConflictError(_("%(name)s is still being read.") % {"name": corpus.name})
    return core.context(corpora_open([corpus]), sentence)


def _with_corpus_ids(page: core.Page, corpora: list[Corpus]) -> dict[str, Any]:
    members = corpora_open(corpora).members
    ids = {name: corpus.pk for (name, _start), corpus in zip(members, corpora, strict=True)}
    return {**page, "lines": [{**line, "corpus_id": ids[line["corpus"]]} for line in page["lines"]]}

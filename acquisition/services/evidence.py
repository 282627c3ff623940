"""The evidence that items and entries copy: variants, examples and relatives."""

from collections.abc import Sequence

from acquisition.candidates.storage import as_extracted
from acquisition.corpus.index import Corpus
from acquisition.evidence.gather import attestations, candidate_evidence, expression_evidence
from acquisition.evidence.shapes import Evidence, Example
from acquisition.languages import get_language
from acquisition.models import Run
from acquisition.services.candidates import run_candidates
from acquisition.services.indexes import corpora_open
from acquisition.services.plans import run_plan
from workspace.models import Project


def candidates_evidence(*, run: Run, ids: Sequence[int]) -> list[Evidence]:
    candidates = as_extracted(run_candidates(run))
    return candidate_evidence(run_plan(run), candidates, [number - 1 for number in ids])


def expressions_evidence(*, project: Project, keys: Sequence[str]) -> list[Evidence]:
    return expression_evidence(_own_corpora(project), keys)


def expressions_attested(
    *, project: Project, keys: Sequence[str]
) -> dict[str, tuple[int, list[Example]]]:
    corpora = _own_corpora(project)
    return attestations(corpora[0], keys) if corpora else {}


def _own_corpora(project: Project) -> list[Corpus]:
    """All those in the project's own language as one, if there are any."""
    language = get_language(project.language).base
    ready = project.corpora.filter(ready=True).order_by("pk")
    corpora = [corpus for corpus in ready if get_language(corpus.language).base == language]
    return [corpora_open(corpora)] if corpora else []

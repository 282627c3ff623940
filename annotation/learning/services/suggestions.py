"""Asking a project's studies about an expression, a sentence or a translation."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext as _

from acquisition.languages import get_language
from acquisition.services.evidence import expressions_evidence
from acquisition.services.plans import run_corpus, run_has_text
from annotation.learning.interface import KINDS, Subject
from annotation.learning.models import Study
from annotation.learning.services.studies import studies_available, study_require
from workspace.errors import InputError
from workspace.models import Ability, Member

if TYPE_CHECKING:
    import polars as pl


def suggestions_for(*, by: Member, expression: str, run: int | None = None) -> list[dict[str, Any]]:
    """From the studies of `run`, or else of the latest run; and from those of no run."""
    by.require(Ability.CURATE)
    studies, methods_asked = [], set()
    for study in studies_available(by.project).filter(report__isnull=False):
        if study.run_id is None:
            studies.append(study)
        elif run in (None, study.run_id) and study.method not in methods_asked:
            studies.append(study)
            methods_asked.add(study.method)
    language = get_language(by.project.language)
    key, found = language.key(expression.split()), []
    evidence: Any = {"examples": [], "pos": ""}
    if any(study.kind.needs_encoder for study in studies):
        (evidence,) = expressions_evidence(project=by.project, keys=[key])
    for study in studies:
        if not key or study.findings.get("beats_majority") is False:
            continue
        corpus = run_corpus(study.run) if study.run and run_has_text(study.run) else None
        subject = Subject(key, language, corpus, evidence["examples"], evidence["pos"])
        for each in study.kind.module.suggest(study.folder, subject):
            found.append(asdict(each) | {"study": study.pk, "source": study.name})
    return sorted(found, key=lambda each: list(KINDS).index(each["kind"]))


def parallel_search(*, study: Study, expression: str, offset: int, limit: int) -> dict[str, Any]:
    """An expression's ranked translations, and a page of its sentence pairs."""
    from annotation.learning.bilingual.parallel import Parallel

    study_require(study, "translations")
    parallel = Parallel.open(study.folder)
    found = parallel.find(expression)
    return {
        "occurrences": len(found),
        "translations": [asdict(each) for each in parallel.translations(found)],
        "results": parallel.concordance(found[offset : offset + limit]),
    }


def parallel_candidates(study: Study) -> "pl.DataFrame":
    from annotation.learning.bilingual.translations import candidates

    study_require(study, "translations")
    return candidates(study.folder)


def probe_ask(
    *, study: Study, sentence: str, target: str = "", paraphrase: str = ""
) -> dict[str, Any]:
    from annotation.learning.meaning.examples import example_from
    from annotation.learning.meaning.probing import answers

    study_require(study, "probing")
    if study.findings["needs_statement"] and not paraphrase:
        raise InputError(_("This probe judges a paraphrase: give one."), field="paraphrase")
    example = example_from({"sentence": sentence, "target": target, "paraphrase": paraphrase})
    ((label, chance),) = answers(study.folder, [example])
    return {"target": example.phrase, "label": label, "probability": chance}

"""Training a run's ranker, in a worker."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from django.utils import timezone
from filelock import FileLock
from scipy.special import expit

from acquisition.languages import get_language
from acquisition.models import Run
from acquisition.services.candidates import run_candidates, run_column_remove, run_column_store
from acquisition.services.plans import run_corpus, run_has_text
from acquisition.services.word_lists import word_list_keys
from annotation.learning.models import Ranker, Study
from annotation.learning.ranker import portable
from annotation.learning.ranker.features import LEARNED, Features, describe
from annotation.learning.ranker.labels import by_majority
from annotation.learning.ranker.model import MIN_EACH, Labels, Model
from annotation.learning.ranker.report import study
from annotation.learning.ranker.validation import Lesson, Source
from annotation.learning.services.judged import votes_of
from annotation.learning.services.rankers import features_folder, ranker_basis
from annotation.learning.services.toolbox import encoder_of, toolbox_of
from workspace.files import remove, staged
from workspace.progress import Progress, stage


def train(run_id: int, progress: Progress) -> None:
    ranker = Ranker.objects.select_related("run", "project").filter(run=run_id).first()
    if ranker is None:
        return
    basis, votes = ranker_basis(ranker), votes_of(ranker.project).filter("complete")
    lesson = lesson_of(ranker, votes, stage(progress, 0, 0.7))
    judged = judged_labels(lesson.candidates, votes)
    model, report = study(lesson, judged if ranker.gold else None)
    progress(0.9)
    scores_store(ranker.run, lesson, model)
    if model and lesson.labels.fewest >= MIN_EACH:
        expressions = lesson.candidates["expression"]
        packed = portable.pack(model, lesson.features, lesson.labels, expressions, lesson.language)
        with staged(ranker.file) as draft:
            draft.write_bytes(portable.write_ranker(packed))
    else:
        remove(ranker.file)
    Ranker.objects.filter(pk=ranker.pk).update(
        report=report, basis=basis, trained_at=timezone.now()
    )


def scores_store(run: Run, lesson: Lesson, model: Model | None) -> np.ndarray | None:
    """Keep the column `learned` in step with the model."""
    if model is None:
        run_column_remove(run=run, name=LEARNED)
        return None
    chances = expit(model.log_odds(lesson.features))
    run_column_store(run=run, name=LEARNED, values=chances)
    return chances


def current_model(ranker: Ranker, lesson: Lesson) -> Model | None:
    """A model of the latest labels, from the source that last won; nothing is tested again."""
    source = lesson.untested_source
    if lesson.testable and ranker.source:
        source = Source(ranker.source)
        if source in (Source.BORROWED, Source.TRANSFER) and not lesson.borrowed:
            source = Source.LABELS
    return lesson.model(source) if source else None


def lesson_of(ranker: Ranker, votes: pl.DataFrame, progress: Progress) -> Lesson:
    run, language = ranker.run, get_language(ranker.run.specification["language"])
    candidates, borrowed = _evidence(run), None
    if ranker.borrowed:
        borrowed = portable.read_ranker(ranker.borrowed_file.read_bytes(), ranker.borrowed)
        if not borrowed.speaks(language) and "transfer" not in toolbox_of(run.project).tools:
            borrowed = None
    features = _features(run, ranker.folder, candidates, progress)
    return Lesson(candidates, features, labels_of(ranker, candidates, votes), language, borrowed)


def labels_of(ranker: Ranker, candidates: pl.DataFrame, votes: pl.DataFrame) -> Labels:
    """With a gold list every candidate has a label, which a judgement overrules."""
    judged = judged_labels(candidates, votes)
    if ranker.gold is None:
        return judged
    listed = pl.Series(list(word_list_keys(ranker.gold)), dtype=pl.String).implode()
    admitted = candidates["expression"].is_in(listed).to_numpy(writable=True)
    admitted[judged.rows] = judged.admitted
    return Labels(np.arange(candidates.height), admitted)


def judged_labels(candidates: pl.DataFrame, votes: pl.DataFrame) -> Labels:
    final = votes.filter(pl.col("decided") | ~pl.col("decided").any().over("expression"))
    return by_majority(
        candidates.select("expression").with_row_index("row").join(final, "expression")
    )


def with_labels(lesson: Lesson, ranker: Ranker, votes: pl.DataFrame) -> Lesson:
    return replace(lesson, labels=labels_of(ranker, lesson.candidates, votes))


def sample_features(run: Run) -> Features:
    """Enough to see which features the run's candidates have."""
    corpus = run_corpus(run) if run_has_text(run) else None
    return describe(_evidence(run).head(200), corpus, encoder_of(run.project))


def _evidence(run: Run) -> pl.DataFrame:
    """The candidates, without typing pauses until those are shown to tell good from bad."""
    candidates = run_candidates(run).drop(LEARNED, strict=False)
    for each in Study.objects.filter(run=run, method="pauses", report__isnull=False):
        if not (each.findings["separation"] or {}).get("separates"):
            candidates = candidates.drop(each.findings["columns"], strict=False)
    return candidates


def _features(run: Run, folder: Path, candidates: pl.DataFrame, progress: Progress) -> Features:
    kept = features_folder(run)
    folder.mkdir(exist_ok=True)
    with FileLock(folder / "lock"):
        if not kept.exists():
            corpus = run_corpus(run) if run_has_text(run) else None
            features = describe(candidates, corpus, encoder_of(run.project), progress)
            for outdated in folder.glob("features-*"):
                remove(outdated)
            features.save(kept)
        return Features.load(kept)

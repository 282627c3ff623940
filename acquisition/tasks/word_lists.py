"""Giving the expressions of an imported list their keys."""

from collections.abc import Sequence
from operator import attrgetter

import polars as pl

from acquisition.analysis.headwords import analyse_headwords
from acquisition.languages import Language, get_language
from acquisition.models import WordList
from workspace.files import staged
from workspace.jobs.kinds import job_kind
from workspace.jobs.outputs import discarding
from workspace.models import Job
from workspace.progress import Progress

_BATCH = 1_000


def listed_keys(texts: Sequence[str], kind: str, language: Language) -> list[str]:
    """A stop word stands for itself alone: listing "being" should not stop every form of "be"."""
    if kind == WordList.Kind.STOP:
        return [language.fold(text) for text in texts]
    analysed = analyse_headwords(texts, language)
    return [language.key(word.lemma for word in words) for words in analysed]


@job_kind("word_list_analysis", clean_up=discarding(WordList, "word_list", attrgetter("file")))
def word_list_analysis(job: Job, progress: Progress) -> dict[str, int]:
    word_list = WordList.objects.select_related("project").get(pk=job.arguments["word_list"])
    language = get_language(word_list.project.language)
    texts = pl.read_ipc(word_list.file.read_bytes())["text"]
    keys: list[str] = []
    for start in range(0, len(texts), _BATCH):
        keys += listed_keys(texts[start : start + _BATCH].to_list(), word_list.kind, language)
        progress(start / len(texts))
    rows = (
        pl.DataFrame({"text": texts, "key": keys})
        .with_columns(literal=language.fold_column(pl.col("text")))
        .unique("literal", keep="first", maintain_order=True)
    )
    with staged(word_list.file) as draft:
        rows.write_ipc(draft)
    WordList.objects.filter(pk=word_list.pk).update(ready=True, size=rows.height)
    return {"word_list": word_list.pk}

"""Wordnets loaded for reference: what they hold of an entry, and what the lexicon adds to them."""

import uuid
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from acquisition.languages import Language, get_language
from acquisition.models.expressions import MAX_KEY_LENGTH
from lexicon.entries import shape
from lexicon.entries.headwords import near_keys, own_keys
from lexicon.entries.typology import universal_pos
from lexicon.entries.validation import distinct, one_line
from lexicon.formats.reading import MAX_FILE_BYTES, unpacked
from lexicon.models import Wordnet, WordnetSense
from lexicon.services.outline import entries_outline, keys_outline
from workspace.errors import InputError
from workspace.files import remove, staged
from workspace.jobs import job_kind, job_start, jobs_visible
from workspace.models import Ability, Job, Member
from workspace.progress import Progress
from workspace.uploads import upload_keep

BATCH = 2_000
MAX_SUGGESTIONS = 20


class Synset(NamedTuple):
    """A synset that a sense could be linked to, with its words in the other loaded wordnets."""

    link: shape.Link
    lemma: str
    pos: str
    definition: str
    equivalents: list[shape.Translation]


def wordnet_load(*, by: Member, file: UploadedFile) -> Job:
    by.require(Ability.CURATE)
    if (file.size or 0) > MAX_FILE_BYTES:
        raise InputError(
            _("A wordnet may be %d MB long.") % (MAX_FILE_BYTES // 2**20), field="file"
        )
    arguments = {"upload": uuid.uuid4().hex, "name": one_line(file.name or "wordnet")}
    path = by.project.folder / "wordnets" / arguments["upload"]
    path.parent.mkdir(parents=True, exist_ok=True)
    with staged(path) as draft:
        upload_keep(file, draft)
    title = _("Loading %s") % arguments["name"]
    return job_start(load, project=by.project, title=title, user=by.user, arguments=arguments)


def wordnets_of(by: Member) -> QuerySet[Wordnet]:
    by.require(Ability.CURATE)
    return by.project.wordnets.filter(ready=True).order_by("label")


def latest_job(by: Member) -> Job | None:
    return jobs_visible(by).filter(kind=load.name).order_by("pk").last()


def wordnet_delete(*, by: Member, wordnet: Wordnet) -> None:
    """Links that senses have to its synsets stay."""
    by.require(Ability.CURATE)
    _drop([wordnet])


def synsets_for(*, by: Member, entry: shape.Entry) -> list[Synset]:
    """The expression's synsets; failing those its head's, as broader ones, except for an idiom."""
    language = get_language(by.project.language)
    wordnets = list(wordnets_of(by))
    own = [each for each in wordnets if is_own(each, language)]
    senses = WordnetSense.objects.filter(wordnet__in=own).select_related("wordnet").order_by("pk")
    keys = {language.fold(entry.headword), *own_keys(entry), *near_keys(entry, language)}
    kind: shape.LinkKind = "equivalent"
    found = list(senses.filter(key__in=keys)[:MAX_SUGGESTIONS])
    if not found and (head := _head(entry, language)):
        by_head = senses.filter(key=language.fold(head.lemma), pos=entry.pos or head.pos)
        kind, found = "broader", list(by_head[:MAX_SUGGESTIONS])
    others = WordnetSense.objects.filter(
        wordnet__in=[each for each in wordnets if each not in own],
        ili__in=[sense.ili for sense in found if sense.ili and kind == "equivalent"],
    ).select_related("wordnet")
    return [
        Synset(
            shape.Link(wordnet=sense.wordnet.name, synset=sense.synset, ili=sense.ili, kind=kind),
            sense.lemma,
            sense.pos,
            sense.definition,
            [
                shape.Translation(language=o.wordnet.language, text=o.lemma, source=o.wordnet.label)
                for o in others
                if o.ili == sense.ili
            ],
        )
        for sense in distinct(found, lambda sense: (sense.wordnet_id, sense.synset))
    ]


def coverage(*, by: Member, wordnet: Wordnet) -> pl.DataFrame:
    """`pk` and `sort_key` of the approved entries that the wordnet lacks, in alphabetical order."""
    keys, in_wordnet = keys_outline(by), _keys(wordnet, (by.project.created_at, wordnet.ready))
    there = keys["entry"].filter(keys["value"].is_in(in_wordnet.implode()))
    lacking = entries_outline(by).filter(~pl.col("pk").is_in(there.implode()), status="approved")
    return lacking.select("pk", "sort_key").sort("sort_key")


@lru_cache(maxsize=2)
def _keys(wordnet: Wordnet, version: Hashable) -> pl.Series:
    return pl.Series(list(wordnet.senses.values_list("key", flat=True)), dtype=pl.String)


def is_own(wordnet: Wordnet, language: Language) -> bool:
    return wordnet.language.partition("-")[0] == language.base


def _head(entry: shape.Entry, language: Language) -> shape.Component | None:
    """The first word; in English nominals and their like, the last before any preposition."""
    described = [entry.subtype, *entry.fields.values()]
    if any("idiom" in text or text == "VID" for text in described):
        return None
    words = list(takewhile(lambda each: each.pos != "ADP", entry.components))
    words = [each for each in words if each.pos == entry.pos] or words
    head_last = entry.pos != "VERB" and (language.base in ("en", "zh") or language.compounding)
    return words[-1 if head_last else 0] if words else None


def _path(job: Job) -> Path:
    return job.project.folder / "wordnets" / job.arguments["upload"]


def _drop(wordnets: Iterable[Wordnet]) -> None:
    for wordnet in wordnets:
        Wordnet.objects.filter(pk=wordnet.pk).update(ready=False)
        while pks := list(wordnet.senses.values_list("pk", flat=True)[:BATCH]):
            WordnetSense.objects.filter(pk__in=pks).delete()
        wordnet.delete()


def _clean_up(job: Job) -> None:
    _drop(job.project.wordnets.filter(job=job, ready=False))
    remove(_path(job))


@job_kind("lexicon.wordnet", clean_up=_clean_up)
def load(job: Job, progress: Progress) -> dict[str, list[int]]:
    from lexicon.formats.wn_lmf import load_wordnets

    _drop(job.project.wordnets.filter(job=job))
    with unpacked(_path(job), job.arguments["name"]) as path:
        sources = load_wordnets(path, job.arguments["name"])
    loaded: list[Wordnet] = []
    for source in sources:
        wordnet = job.project.wordnets.create(
            name=f"{source['id']}:{source['version']}"[: shape.MAX_NAME],
            label=source["label"],
            language=get_language(source["language"]).code[:35],
            licence=source["license"],
            job=job,
        )
        senses = list(_senses(wordnet, source))
        for start in range(0, len(senses), BATCH):
            progress(0.4 + 0.6 * (len(loaded) + start / len(senses)) / len(sources))
            WordnetSense.objects.bulk_create(senses[start : start + BATCH])
        wordnet.sense_count = len(senses)
        loaded.append(wordnet)
    with transaction.atomic():
        for wordnet in loaded:
            wordnet.ready = True
            wordnet.save()
    names = [wordnet.name for wordnet in loaded]
    _drop(job.project.wordnets.filter(name__in=names, ready=True).exclude(job=job))
    remove(_path(job))
    return {"wordnets": [wordnet.pk for wordnet in loaded]}


def _senses(wordnet: Wordnet, source: Any) -> Iterator[WordnetSense]:
    from lexicon.formats.wn_lmf import definition_of, ili_of

    language = get_language(wordnet.language)
    synsets = {synset["id"]: synset for synset in source.get("synsets", ())}
    for entry in source.get("entries", ()):
        lemma = entry["lemma"]["writtenForm"].replace("_", " ")
        for sense in entry.get("senses", ()):
            synset = synsets.get(sense["synset"], {})
            yield WordnetSense(
                wordnet=wordnet,
                key=language.fold(lemma)[:MAX_KEY_LENGTH],
                lemma=lemma,
                pos=universal_pos(entry["lemma"]["partOfSpeech"])[:16],
                synset=sense["synset"][: shape.MAX_NAME],
                ili=ili_of(synset)[: shape.MAX_NAME],
                definition=definition_of(synset),
            )

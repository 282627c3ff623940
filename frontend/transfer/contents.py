"""What the models do not say of their rows: ids inside values, and values not to be trusted.

Each function changes one archived row, whose primary and foreign keys are already the new ones.
"""

import re
import secrets
from collections.abc import Callable

from django.db.models import Model
from django.utils import timezone

from acquisition.models import Corpus, CountTable, Run, Tagger, WordList
from acquisition.services.reading import TAGGER_PREFIX
from annotation.kinds.sentences import CATEGORY_TOPIC, SPAN_TOPIC
from annotation.learning.models import Study, Toolbox
from annotation.models import (
    Annotator,
    Assignment,
    Campaign,
    Content,
    Deck,
    Item,
    Round,
    Selection,
    Tally,
)
from frontend.transfer.renumbering import Renumbering
from frontend.transfer.tables import EXPORT_JOB, IMPORT_JOB
from lexicon.entries import shape
from lexicon.models import Import, Release, Revision, Wordnet
from workspace.backup.rows import Row
from workspace.models import Job

Names = dict[str, type[Model]]

# The keys of a job's arguments and result that hold an id, or a list of them.
JOB_IDS: Names = {
    "campaign": Campaign,
    "corpus": Corpus,
    "count_table": CountTable,
    "import": Import,
    "replaces": Corpus,
    "round": Round,
    "run": Run,
    "selection": Selection,
    "step": Job,
    "tagger": Tagger,
    "train_campaign": Campaign,
    "train_corpus": Corpus,
    "word_list": WordList,
    "wordnets": Wordnet,
}
_PAIR: Names = {"a": Annotator, "b": Annotator}
TALLY_IDS: dict[str, Names] = {
    "pair": _PAIR,
    SPAN_TOPIC: _PAIR,
    CATEGORY_TOPIC: _PAIR,
    "versus": {"a": Annotator},
    "work": {"a": Annotator},
    "sample": {"a": Selection},
}
_ANALYSER_BY_NAME = re.compile(r"default|lemmas|spacy:\w+")


def _change(values: Row | None, names: Names, new: Renumbering) -> None:
    for name, model in names.items():
        if values and name in values:
            if isinstance(values[name], list):
                values[name] = [new.mentioned(model, each) for each in values[name]]
            else:
                values[name] = new.mentioned(model, values[name])


def _job(row: Row, new: Renumbering) -> None:
    finished = row["state"] in Job.State.values and row["state"] not in Job.UNFINISHED
    if not finished or row["kind"] in (EXPORT_JOB, IMPORT_JOB):
        raise ValueError("an archive cannot start a job")
    row["parent_id"] = row["worker_number"] = None
    _change(row["arguments"], JOB_IDS, new)
    _change(row["result"], JOB_IDS, new)


def _corpus(row: Row, new: Renumbering) -> None:
    analyser = row["options"].get("analyser", "default")
    if analyser.startswith(TAGGER_PREFIX):
        tagger = new.mentioned(Tagger, int(analyser.removeprefix(TAGGER_PREFIX)))
        row["options"]["analyser"] = f"{TAGGER_PREFIX}{tagger}"
    elif not _ANALYSER_BY_NAME.fullmatch(analyser):
        raise ValueError("a corpus names a file on the server as its analyser")


def _tagger(row: Row, new: Renumbering) -> None:
    """It is trained again: the libraries that read its file do not expect a hostile one."""
    row["ready"] = False


def _run(row: Row, new: Renumbering) -> None:
    _change(row["specification"], {"count_tables": CountTable}, new)


def _selection(row: Row, new: Renumbering) -> None:
    _change(row["details"], {"run": Run, "corpus": Corpus}, new)
    if source := row["details"].get("source"):
        _change(source, {"corpus": Corpus}, new)
        if source["preannotation"].isdecimal():
            source["preannotation"] = str(new.mentioned(Job, int(source["preannotation"])))


def _position(row: Row, new: Renumbering) -> None:
    """A new item's place in the queue is near its id, and must come after all of these."""
    row["position"] -= new.highest[Item]


def _content(row: Row, new: Renumbering) -> None:
    data = row["data"]
    _change(data.get("origin"), {"run": Run}, new)
    if "place" in data:
        corpus, rest = data["place"].split(":", 1)
        data["place"] = f"{new.mentioned(Corpus, int(corpus))}:{rest}"


def _annotator(row: Row, new: Renumbering) -> None:
    if row["user_id"] is None:
        row["active"] = False
    elif row["user_id"] == new.importer.pk:  # who could read the file
        row["saw_votes_until"] = timezone.now()


def _deck(row: Row, new: Renumbering) -> None:
    _change(row["state"], {"annotators": Annotator}, new)


def _tally(row: Row, new: Renumbering) -> None:
    _change(row, TALLY_IDS.get(row["topic"], {}), new)


def _revision(row: Row, new: Renumbering) -> None:
    entry = shape.decode(row["json"])
    for admission in entry.admissions:
        admission.item = new.mentioned(Item, admission.item) or 0
    row["json"] = shape.encode(entry).decode()


def _release(row: Row, new: Renumbering) -> None:
    """Publishing is a manager's own act, and the old address belongs to the old project."""
    words = re.sub(r"[^a-z0-9-]", "", row["slug"].rpartition("-")[0])[:100]
    row["slug"], row["published"] = f"{words}-{secrets.token_hex(3)}".strip("-"), False


def _toolbox(row: Row, new: Renumbering) -> None:
    """An encoder's name makes the server download and run a file."""
    row["encoder"], row["job_id"] = "", None


def _study(row: Row, new: Renumbering) -> None:
    names = [*(row["report"] or {}).get("columns", []), *row["options"].get("files", {})]
    if not all(re.fullmatch(r"\w+", name) for name in names):
        raise ValueError("a study names a file outside its folder")


CHANGES: dict[type[Model], Callable[[Row, Renumbering], None]] = {
    Annotator: _annotator,
    Assignment: _position,
    Content: _content,
    Corpus: _corpus,
    Deck: _deck,
    Item: _position,
    Job: _job,
    Release: _release,
    Revision: _revision,
    Run: _run,
    Selection: _selection,
    Study: _study,
    Tagger: _tagger,
    Tally: _tally,
    Toolbox: _toolbox,
}

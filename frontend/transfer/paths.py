"""The files of a project: where their ids stand, and what must hold of those from an archive."""

import json
import re
from pathlib import Path
from typing import Any

from django.db.models import Model
from django.utils.translation import gettext as _

from acquisition.corpus import layout
from acquisition.models import Corpus, CountTable, Run, WordList
from annotation.learning.encoder import TRUSTED_ENCODERS
from annotation.learning.models import Study
from frontend.transfer.renumbering import Renumbering
from lexicon.models import Import, Release
from workspace.backup.archive import MALFORMED
from workspace.errors import InputError
from workspace.models import Job, User

MAX_DESCRIPTION_BYTES = 10 * 1024**2
_ID = r"([1-9][0-9]{0,18})"
_NAME = r"\w(?:[\w .+-]{0,200}\w)?"
_INSIDE = rf"(?:/{_NAME}){{1,4}}"
# Each pattern, with the models whose ids its groups hold.
CARRIED: dict[str, list[type[Model]]] = {
    rf"corpora/{_ID}/(?:files|index){_INSIDE}": [Corpus],
    rf"corpora/{_ID}/identifications/{_ID}\.arrow": [Corpus, Job],
    rf"count-tables/{_ID}/counts{_INSIDE}": [CountTable],
    rf"imports/{_ID}": [Import],
    rf"lists/{_ID}\.arrow": [WordList],
    rf"releases/{_ID}/{_NAME}": [Release],
    rf"runs/{_ID}/(?:settings\.json|candidates{_INSIDE}|ranker/(?:ranker|borrowed)\.json)": [Run],
    rf"runs/{_ID}/studies/{_ID}{_INSIDE}": [Run, Study],
    rf"studies/{_ID}{_INSIDE}": [Study],
}
# What is made again when needed, what only an unfinished job needs, and file managers' notes.
LEFT_OUT = re.compile(
    r"(pasted|suggestions|taggers|selections|wordnets|count-tables/\d+/files)/.+"
    r"|runs/\d+/ranker/(?!(ranker|borrowed)\.json$).+"
    r"|(runs/\d+/)?studies/\d+\.uploads/.+"
    r"|(.*/)?(\.[^/]*|Thumbs\.db|desktop\.ini)"
)


def new_path(path: str, new: Renumbering) -> str | None:
    """Where an archived file belongs, or None if its row had been deleted."""
    found, models = matched(path)
    for group, model in reversed(list(enumerate(models, 1))):
        if (number := new.ids[model].get(int(found[group]))) is None:
            return None
        path = f"{path[: found.start(group)]}{number}{path[found.end(group) :]}"
    return path


def matched(path: str) -> tuple[re.Match[str], list[type[Model]]]:
    for pattern, models in CARRIED.items():
        if found := re.fullmatch(pattern, path):
            return found, models
    raise InputError(_("a project has no such file as %s") % path[:200])


def check_file(file: Path, importer: User) -> None:
    """Two kinds of file name others, which must not lead out of the project."""
    name = file.name.lower()  # on some disks, letter case does not tell files apart
    try:
        if name == layout.MANIFEST:
            _check_index(_description(file))
        elif name == "classifier.json":
            _labels, encoder = _description(file)
            if encoder not in TRUSTED_ENCODERS and not importer.is_superuser:
                cause = _("a study needs the encoder “%s”, so only an administrator can import it")
                raise InputError(cause % encoder)
    except MALFORMED:
        raise InputError(_("this file in the archive is damaged"), file.name) from None


def _description(file: Path) -> Any:
    with file.open("rb") as stream:
        return json.loads(stream.read(MAX_DESCRIPTION_BYTES))


def _check_index(manifest: layout.Manifest) -> None:
    names, types = [*manifest["layers"], *manifest["columns"]], manifest["columns"].values()
    if not all(re.fullmatch(r"\w+", name) for name in names):
        raise ValueError
    if not all(re.fullmatch(r"[<>|][iu][1248]", each) for each in types):
        raise ValueError

"""A dependency parser, trained and run by UDPipe on words and universal tags.

Run as a program, this trains one: UDPipe holds the interpreter for the whole of its training, so
inside a worker it could be neither watched nor cancelled.
"""

import importlib.util
import pickle
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

from workspace.errors import InputError
from workspace.progress import Progress
from workspace.wording import gettext as _

# Words, tags, heads and relations.
Tree: TypeAlias = tuple[Sequence[str], Sequence[str], Sequence[int], Sequence[str]]

_ITERATIONS = 10
_TRAINING = f"iterations={_ITERATIONS};embedding_feats=0;use_gold_tags=1;single_root=0"


def has_udpipe() -> bool:
    return bool(importlib.util.find_spec("ufal") and importlib.util.find_spec("ufal.udpipe"))


def require_udpipe() -> None:
    if not has_udpipe():
        cause = _('A parser needs UDPipe: pip install "phrasewright[udpipe]"')
        raise InputError(cause, field="parses")


class Parser:
    def __init__(self, model: bytes) -> None:
        require_udpipe()
        from ufal import udpipe

        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "model").write_bytes(model)
            self._model = udpipe.Model.load(str(Path(folder, "model")))
        if self._model is None:
            raise InputError(_("this model's parser is damaged"), field="analyser")

    def parse(self, words: Sequence[str], tags: Sequence[str]) -> tuple[list[int], list[str]]:
        sentence = _sentence(words, tags)
        self._model.parse(sentence, self._model.DEFAULT)
        parsed = list(sentence.words)[1:]
        return [word.head for word in parsed], [word.deprel for word in parsed]


def train_parser(trees: Sequence[Tree], progress: Progress) -> bytes:
    require_udpipe()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "trees").write_bytes(pickle.dumps(trees))
        command = [sys.executable, "-m", __name__, folder]
        root = Path(__file__).parents[2]
        with subprocess.Popen(command, stderr=subprocess.PIPE, cwd=root) as process:
            last = b""
            try:
                for last in process.stderr or ():
                    if iteration := re.match(rb"Iteration (\d+)", last):
                        progress(int(iteration[1]) / _ITERATIONS)
            except BaseException:
                process.kill()
                raise
        if process.returncode:
            cause = last.decode(errors="replace").strip()
            raise InputError(_("UDPipe could not learn from these trees: {cause}", cause=cause))
        return Path(folder, "model").read_bytes()


def _sentence(words: Sequence[str], tags: Sequence[str]) -> Any:
    from ufal import udpipe

    sentence = udpipe.Sentence()
    for word, tag in zip(words, tags, strict=True):
        sentence.addWord(word.lower()).upostag = tag
    return sentence


def _train(folder: Path) -> None:
    from ufal import udpipe

    sentences, error = udpipe.Sentences(), udpipe.ProcessingError()
    for words, tags, heads, relations in pickle.loads((folder / "trees").read_bytes()):
        sentence = _sentence(words, tags)
        for number, (head, relation) in enumerate(zip(heads, relations, strict=True), 1):
            sentence.setHead(number, head, relation)
        sentences.append(sentence)
    none = udpipe.Trainer.NONE
    model = udpipe.Trainer.train(
        "morphodita_parsito", sentences, udpipe.Sentences(), none, none, _TRAINING, error
    )
    if error.occurred():
        sys.exit(error.message)
    (folder / "model").write_bytes(model)


if __name__ == "__main__":
    _train(Path(sys.argv[1]))

"""A pretrained transformer in ONNX format, which gives each word of a sentence a vector."""

import importlib.util
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from workspace.errors import InputError
from workspace.progress import Progress, unreported
from workspace.wording import gettext as _

SUGGESTED_ENCODER = "Xenova/all-MiniLM-L6-v2"
LARGER_ENCODER = "sentence-transformers/all-mpnet-base-v2"
# Any other name makes the server run a stranger's file, so it takes an administrator.
TRUSTED_ENCODERS = (SUGGESTED_ENCODER, LARGER_ENCODER)
# Not the quantised file: its scales are set by batch, so a text's vector depends on its neighbours.
MODEL_FILES = ("onnx/model.onnx", "model.onnx")
TOKENIZER_FILE = "tokenizer.json"
MAX_PIECES = 256  # a longer sentence is encoded in stretches
MAX_WORD_PIECES = 16
PIECES_A_BATCH = 2_048
HUB_NAME = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", re.ASCII)


def encoder_installed() -> bool:
    return all(map(importlib.util.find_spec, ["onnxruntime", "tokenizers", "huggingface_hub"]))


def require_installed() -> None:
    if not encoder_installed():
        cause = _('An encoder needs an extra: pip install "phrasewright[encoder]"')
        raise InputError(cause, field="encoder")


@lru_cache(maxsize=1)
def load_encoder(name: str) -> "Encoder":
    """From a folder, or by its name on Hugging Face, from where it is downloaded once."""
    require_installed()
    return Encoder(name, _find(name, MODEL_FILES), _find(name, [TOKENIZER_FILE]))


def _find(name: str, files: Sequence[str]) -> Path:
    if Path(name).is_dir():
        for file in files:
            if Path(name, file).is_file():
                return Path(name, file)
        raise InputError(
            _("this folder has no {names}", names=" or ".join(files)), name, field="encoder"
        )
    if not HUB_NAME.fullmatch(name):
        cause = _(
            "“{name}” is neither a folder nor a model’s name, such as {suggested_encoder}.",
            name=name,
            suggested_encoder=SUGGESTED_ENCODER,
        )
        raise InputError(cause, field="encoder")
    from huggingface_hub import hf_hub_download

    for offline in (True, False):
        for file in files:
            try:
                return Path(hf_hub_download(name, file, local_files_only=offline))
            except Exception as error:  # the hub's and its HTTP client's errors share no base
                reason = str(error).partition("\n")[0]
    raise InputError(
        _(
            "{files} of “{name}” could not be fetched. {reason}",
            files=files[0],
            name=name,
            reason=reason,
        ),
        field="encoder",
    )


class Encoder:
    def __init__(self, name: str, model: Path, tokenizer: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self.name = name
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Idle threads would otherwise spin, and take the processor from the web server.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
            self._session = onnxruntime.InferenceSession(
                str(model), options, providers=["CPUExecutionProvider"]
            )
            self._inputs = [each.name for each in self._session.get_inputs()]
            marks = self._tokenizer.encode("", padding=None).ids
            self._opening, self._closing = marks[:-1], marks[-1:]
            self.size: int = self._run(np.array([marks or [0]])).shape[2]
        except Exception as error:  # ONNX Runtime's errors derive from Exception alone
            cause = _("this is not a text encoder that can be used ({error})", error=error)
            raise InputError(cause, str(model.parent), field="encoder") from None

    def spans(
        self,
        sentences: Sequence[Sequence[str]],
        spans: Sequence[Sequence[Sequence[int]]],
        progress: Progress = unreported,
    ) -> np.ndarray:
        """The mean vector of some of each sentence's words, as [sentence, span, dimension]."""
        found = np.zeros((len(sentences), max(map(len, spans), default=0), self.size), np.float32)
        for row, vectors in self.words(sentences, progress):
            for place, span in enumerate(spans[row]):
                if len(span):
                    found[row, place] = vectors[list(span)].mean(axis=0)
        return found

    def texts(self, texts: Sequence[str], progress: Progress = unreported) -> np.ndarray:
        """A unit vector for each word or phrase, read with no context; zero for an empty text."""
        places = {text: n for n, text in enumerate(dict.fromkeys(texts))}
        words = [text.split() for text in places]
        found = self.spans(words, [[range(len(each))] for each in words], progress)
        return unit(found.reshape(len(places), self.size))[[places[text] for text in texts]]

    def words(
        self, sentences: Sequence[Sequence[str]], progress: Progress = unreported
    ) -> Iterator[tuple[int, np.ndarray]]:
        """Each sentence's number with its words' vectors, in no fixed order."""
        pieces = self._pieces({word for sentence in sentences for word in sentence})
        stretches = [
            (row, start, stretch)
            for row, sentence in enumerate(sentences)
            for start, stretch in _stretches([pieces[word] for word in sentence])
        ]
        # Stretches of one length make a batch that needs no padding.
        by_length: dict[int, list[tuple[int, int, list[list[int]]]]] = {}
        for each in stretches:
            by_length.setdefault(sum(map(len, each[2])), []).append(each)
        started: dict[int, dict[int, np.ndarray]] = {}
        done = 0
        for length, alike in by_length.items():
            step = max(PIECES_A_BATCH // (length + 2), 1)
            for batch in (alike[at : at + step] for at in range(0, len(alike), step)):
                ids = [
                    [*self._opening, *(piece for word in words for piece in word), *self._closing]
                    for _, _, words in batch
                ]
                states = self._run(np.array(ids))[:, len(self._opening) :][:, :length]
                for (row, start, words), state in zip(batch, states, strict=True):
                    sizes = np.array([len(word) for word in words])
                    parts = started.setdefault(row, {})
                    sums = np.add.reduceat(state, np.cumsum(sizes) - sizes)
                    parts[start] = sums / sizes[:, None].astype(np.float32)
                    if sum(map(len, parts.values())) == len(sentences[row]):
                        yield row, np.vstack([part for _, part in sorted(started.pop(row).items())])
                done += len(batch)
                progress(done / len(stretches))

    def _pieces(self, words: set[str]) -> dict[str, list[int]]:
        # The space makes byte-level tokenisers, such as RoBERTa's, start a word.
        listed = list(words)
        encodings = self._tokenizer.encode_batch(
            [f" {word}" for word in listed], add_special_tokens=False, padding=None, truncation=None
        )
        return {
            word: encoding.ids[:MAX_WORD_PIECES] or self._closing or [0]
            for word, encoding in zip(listed, encodings, strict=True)
        }

    def _run(self, ids: np.ndarray) -> np.ndarray:
        ids = ids.astype(np.int64)
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        return self._session.run(None, {name: given[name] for name in self._inputs})[0]


def _stretches(words: list[list[int]]) -> Iterator[tuple[int, list[list[int]]]]:
    start = length = 0
    for at, word in enumerate(words):
        if length + len(word) > MAX_PIECES:
            yield start, words[start:at]
            start, length = at, 0
        length += len(word)
    if words:
        yield start, words[start:]


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each vector at length 1. A zero vector stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)

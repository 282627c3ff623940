"""Analysis by a model that was trained on a corpus, and that model's file."""

import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from acquisition.analysis.analyser import Analyser, Layers
from acquisition.analysis.parser import Parser
from acquisition.analysis.tagger import Tagger
from acquisition.languages import UNDETERMINED, Language, get_language
from workspace.errors import InputError
from workspace.wording import gettext as _

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Model:
    language: str
    tagger: bytes
    lemmas: dict[str, dict[str, str]]  # by universal tag, then by folded word
    parser: bytes = b""

    def save(self, path: Path) -> None:
        manifest = {"version": FORMAT_VERSION, "language": self.language, "lemmas": self.lemmas}
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("model.json", json.dumps(manifest))
            archive.writestr("tagger.crfsuite", self.tagger)
            archive.writestr("parser.udpipe", self.parser)


class Trained(Analyser):
    wants_written_case = True

    def __init__(self, model: Model) -> None:
        super().__init__(get_language(model.language))
        self._lemmas = model.lemmas
        self._tagger = Tagger(model.tagger, self.language)
        self._parser = Parser(model.parser) if model.parser else None
        self.title = _("Trained tagger and parser") if self._parser else _("Trained tagger")

    def annotate(self, sentences: Sequence[Sequence[str]]) -> Layers:
        lemmas: list[str] = []
        universal: list[str] = []
        heads: list[int] = []
        relations: list[str] = []
        for words in sentences:
            tags = self._tagger.tag(words)
            universal += tags
            lemmas += map(self._lemma, words, tags)
            if self._parser:
                own_heads, own_relations = self._parser.parse(words, tags)
                heads += own_heads
                relations += own_relations
        syntax: Layers = {"head": heads, "deprel": relations} if self._parser else {}
        return {"lemma": lemmas, "upos": universal, **syntax}

    def _lemma(self, word: str, tag: str) -> str:
        learnt = self._lemmas.get(tag, {}).get(self.language.fold(word))
        return learnt or (word if tag in ("PROPN", "X") else self.dictionary.lemma(word))


def load_trained(path: Path, language: Language) -> Trained:
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read("model.json"))
            tagger, parser = archive.read("tagger.crfsuite"), archive.read("parser.udpipe")
        version, code, lemmas = manifest["version"], manifest["language"], manifest["lemmas"]
    except (zipfile.BadZipFile, KeyError, ValueError):
        raise InputError(
            _("{name} is not a trained model", name=path.name), field="analyser"
        ) from None
    if version != FORMAT_VERSION:
        raise InputError(_("this model is of another version: train it again"), field="analyser")
    trained_on = get_language(code)
    if trained_on.base != language.base and UNDETERMINED not in (trained_on.base, language.base):
        cause = _(
            "this model was trained on {name}, not {wanted}",
            name=trained_on.name,
            wanted=language.name,
        )
        raise InputError(cause, field="analyser")
    return Trained(Model(code, tagger, lemmas, parser))

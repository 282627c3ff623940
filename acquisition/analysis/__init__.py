"""Analysis of raw text: sentences, words, lemmas and tags, from one of several back ends."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from acquisition.languages import Language
from workspace.errors import InputError
from workspace.wording import gettext as _

if TYPE_CHECKING:
    from acquisition.analysis.analyser import Analyser

TAGGED_LANGUAGES = ("en", "de", "nl")


def load_analyser(choice: str | None, language: Language) -> "Analyser":
    """The back end named: "default", "lemmas", "spacy:MODEL" or the path of a trained model."""
    choice = choice or "default"
    if choice in ("default", "lemmas"):
        return _built_in(choice == "default" and language.base in TAGGED_LANGUAGES, language)
    if choice.startswith("spacy:"):
        from acquisition.analysis.spacy_model import SpacyModel

        return SpacyModel(choice.removeprefix("spacy:"), language)
    if not Path(choice).is_file():
        raise InputError(
            _(
                "the analyser “{choice}” is not default, lemmas, spacy:MODEL or a trained model",
                choice=choice,
            ),
            field="analyser",
        )
    from acquisition.analysis.trained import load_trained

    return load_trained(Path(choice), language)


@lru_cache(maxsize=4)
def _built_in(tagged: bool, language: Language) -> "Analyser":
    if tagged:
        from acquisition.analysis.hanta import Hanta

        return Hanta(language)
    from acquisition.analysis.analyser import Analyser

    return Analyser(language)

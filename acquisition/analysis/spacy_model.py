"""Analysis by an installed spaCy pipeline."""

from collections.abc import Iterator, Sequence

from acquisition.analysis.analyser import Analyser, Layers
from acquisition.analysis.tokeniser import Piece, Sentence
from acquisition.languages import Language
from workspace.errors import InputError
from workspace.wording import gettext as _

_STRING_LAYERS = {"upos": "pos_", "xpos": "tag_", "deprel": "dep_"}


class SpacyModel(Analyser):
    """Sentences are ours; words, lemmas, tags and dependencies are the pipeline's."""

    segments = True
    wants_written_case = True

    def __init__(self, name: str, language: Language) -> None:
        super().__init__(language)
        try:
            import spacy
        except ImportError:
            cause = _('spaCy is not installed: pip install "phrasewright[spacy]"')
            raise InputError(cause, field="analyser") from None
        try:
            self._pipeline = spacy.load(name, exclude=["ner"])
        except OSError:
            cause = _(
                "there is no spaCy model “{name}”: python -m spacy download {name}", name=name
            )
            raise InputError(cause, field="analyser") from None
        if self._pipeline.lang not in (language.base, "xx"):
            cause = _(
                "the spaCy model {name} is for “{lang}”, not {wanted}",
                name=name,
                lang=self._pipeline.lang,
                wanted=language.name,
            )
            raise InputError(cause, field="analyser")
        self.title = f"spaCy ({name})"

    def sentences(self, paragraph: str) -> Iterator[Sentence]:
        for text in self.tokeniser.sentence_texts(paragraph):
            tokens = self._pipeline.tokenizer(text)
            pieces = [Piece(token.text, bool(token.whitespace_)) for token in tokens]
            yield [*pieces[:-1], pieces[-1]._replace(space_after=self.language.spaced)]

    def annotate(self, sentences: Sequence[Sequence[str]]) -> Layers:
        from spacy.tokens import Doc

        # With its start marked, the parser keeps each sentence one tree.
        documents = (
            Doc(
                self._pipeline.vocab,
                words=list(words),
                sent_starts=[place == 0 for place in range(len(words))],
            )
            for words in sentences
        )
        tokens = [token for doc in self._pipeline.pipe(documents, batch_size=256) for token in doc]
        layers: Layers = {
            layer: [getattr(token, attribute) or None for token in tokens]
            for layer, attribute in _STRING_LAYERS.items()
        }
        layers["feats"] = [str(token.morph) or None for token in tokens]
        layers = {layer: values for layer, values in layers.items() if any(values)}
        layers["lemma"] = [token.lemma_ or self.dictionary.lemma(token.text) for token in tokens]
        if "deprel" in layers:
            layers["head"] = [
                0 if token.head.i == token.i else token.head.i + 1 for token in tokens
            ]
        return layers

"""From documents to blocks, in two passes: the right case of a word depends on the whole corpus."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

import polars as pl

from acquisition.analysis import load_analyser
from acquisition.analysis.analyser import Analyser
from acquisition.analysis.casing import Spellings
from acquisition.analysis.hyphens import mend
from acquisition.analysis.other_languages import Stranger, recognise_language
from acquisition.analysis.tokeniser import Sentence, text_of
from acquisition.corpus.tokens import Block
from acquisition.languages import UNDETERMINED, get_language
from acquisition.readers.documents import Document
from acquisition.readers.options import ReadOptions, ReadReport
from acquisition.readers.spool import Spool
from workspace.errors import InputError
from workspace.progress import Progress
from workspace.wording import gettext as _

SENTENCES_A_BATCH = 2_000
MAX_SAMPLES = 10
# Segmented Chinese and Japanese average under two characters a word, and Thai about four.
_MAX_SEGMENTED_LENGTH = {"zh": 3.5, "yue": 3.5, "ja": 3.5}
_WORDS = {"word": pl.String, "space_after": pl.Boolean, "surface": pl.String}


class RawText:
    """The raw text of one corpus: `add` each file, then `analyse`."""

    def __init__(self, options: ReadOptions, report: ReadReport, spool: Spool) -> None:
        self.options, self.report, self.spool = options, report, spool
        self._analyser: Analyser | None = None

    def add(self, documents: Iterable[Document], name: str, advance: Callable[[], object]) -> None:
        """Split one file into sentences and words. If it fails, nothing of it is kept."""
        documents = iter(documents)
        first = list(islice(documents, 50))
        analyser = self._analyser or self._start(first)
        found = ReadReport()
        sentences = self._sentences(chain(first, documents), analyser, found)
        before = self.spool.words
        with self.spool.all_or_nothing():
            try:
                while batch := list(islice(sentences, SENTENCES_A_BATCH)):
                    self.spool.add(_segmented(_block(batch), analyser))
                    advance()
            except InputError as error:
                raise InputError(error.cause, name, error.line) from None
        if self.spool.words == before:
            raise InputError(_why_empty(found, analyser), name)
        self.report.other_languages += found.other_languages
        samples = self.report.other_language_samples
        samples += found.other_language_samples[: MAX_SAMPLES - len(samples)]

    def analyse(self, progress: Progress) -> Iterator[Block]:
        if self._analyser is None:
            return
        spellings = Spellings(self._analyser.language)
        for block in self._batches():
            spellings.count(block)
        done = 0
        for block in self._batches():
            written = self._analyser.wants_written_case
            words = block["word"] if written else spellings.normalise(block)
            grouped = pl.DataFrame({"word": words, "sentence": block["sentence"]})
            sentences = grouped.group_by("sentence", maintain_order=True).agg("word")["word"]
            layers = self._analyser.annotate(sentences.to_list())
            yield block.with_columns(
                pl.Series(name, values, pl.Int32 if name == "head" else pl.String)
                for name, values in layers.items()
            )
            done += block.height
            progress(done / self.spool.words)

    def _batches(self) -> Iterator[Block]:
        """The spooled words, with small files gathered so that each does not cost a block."""
        held: list[Block] = []
        count = 0
        for block in self.spool:
            held.append(block.with_columns(pl.col("sentence") + count))
            count += block["sentence"][-1] + 1
            if count >= SENTENCES_A_BATCH:
                yield pl.concat(held)
                held, count = [], 0
        if held:
            yield pl.concat(held)

    def _start(self, documents: list[Document]) -> Analyser:
        language = get_language(self.options.language)
        if self.options.language is None or language.code == UNDETERMINED:
            paragraphs = (text for document in documents for text in document.paragraphs)
            language = recognise_language(" ".join(islice(paragraphs, 2000))[:50_000])
        self._analyser = load_analyser(self.options.analyser, language)
        self.report.language, self.report.analyser = language.code, self._analyser.title
        return self._analyser

    def _sentences(
        self, documents: Iterable[Document], analyser: Analyser, found: ReadReport
    ) -> Iterator[tuple[str, Sentence]]:
        stranger = None if self.options.keep_other_languages else Stranger(analyser.language)
        for document in documents:
            for paragraph in mend(document.paragraphs, analyser.language):
                sentences = list(analyser.sentences(paragraph))
                others = _other_languages(sentences, stranger)
                for sentence, other in zip(sentences, others, strict=True):
                    if other is None:
                        yield document.name, sentence
                        continue
                    found.other_languages[other] += 1
                    if len(found.other_language_samples) < MAX_SAMPLES:
                        found.other_language_samples.append(
                            (document.name, text_of(sentence)[:300])
                        )


def _other_languages(sentences: list[Sentence], stranger: Stranger | None) -> list[str | None]:
    """For each sentence of a paragraph, the other language that it is in, or None."""
    if stranger is None:
        return [None] * len(sentences)
    words = [[piece.word for piece in sentence] for sentence in sentences]
    names = [stranger.language_of(sentence) for sentence in words]
    # Sentences too short to tell go with their paragraph.
    if sum(len(w) for w, name in zip(words, names, strict=True) if name) > sum(map(len, words)) / 2:
        usual = max(filter(None, names), key=names.count)
        return [
            name or (None if stranger.is_at_home(sentence) else usual)
            for sentence, name in zip(words, names, strict=True)
        ]
    return names


def _block(batch: list[tuple[str, Sentence]]) -> Block:
    columns = zip(*(piece for _, sentence in batch for piece in sentence), strict=True)
    numbers = pl.Series([number for number, (_, sentence) in enumerate(batch) for _ in sentence])
    return pl.DataFrame(dict(zip(_WORDS, columns, strict=True)), schema=_WORDS).with_columns(
        sentence=numbers, document=pl.Series([name for name, _ in batch]).gather(numbers)
    )


def _segmented(block: Block, analyser: Analyser) -> Block:
    language = analyser.language
    if language.spaced or analyser.segments:
        return block
    lengths = block["word"].filter(block["word"].str.contains(r"^\p{Lo}")).str.len_chars()
    if lengths.sum() > _MAX_SEGMENTED_LENGTH.get(language.base, 10) * lengths.len():
        raise InputError(
            _(
                "this {name} text has no spaces between its words: segment it first, or upload "
                "it as a corpus with a spaCy model as the analyser",
                name=language.name,
            )
        )
    return block


def _why_empty(found: ReadReport, analyser: Analyser) -> str:
    if not found.other_languages:
        return _("this file holds no text")
    other = found.other_languages.most_common(1)[0][0]
    return _("this text is {other}, not {name}", other=other, name=analyser.language.name)

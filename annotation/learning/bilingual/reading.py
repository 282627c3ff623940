"""A parallel corpus from two aligned files or from TMX, as two indexes of as many sentences."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from acquisition.analysis import load_analyser
from acquisition.analysis.other_languages import recognise_language
from acquisition.analysis.tokeniser import Piece
from acquisition.corpus.build import build_index
from acquisition.corpus.index import Corpus
from acquisition.corpus.tokens import Block
from acquisition.languages import UNDETERMINED, Language, get_language
from acquisition.readers import ReadOptions, read_files
from acquisition.readers.sources import Unpacker
from annotation.learning.interface import File
from workspace.errors import InputError
from workspace.text import decode, normalise
from workspace.wording import gettext as _
from workspace.xml import Element, iter_xml, local_name

MAX_PAIRS = 200_000
MAX_FILE_BYTES = 512 * 2**20
MAX_SEGMENT_CHARACTERS = 5_000
SIDES = ("source", "target")
_SENTENCES_A_BLOCK = 2_000
_CONLLU_ROW = re.compile(r"^1\t([^\t\n]*\t){8}[^\t\n]*$", re.MULTILINE)
_SENTENCE_ID = re.compile(r"^# *sent_id *= *(\S+)", re.MULTILINE)
_LINK = re.compile(r"(\d{1,5})[-p?](\d{1,5})")
# In TMX these hold the original file's formatting codes, not text.
_CODES = {"bpt", "ept", "it", "ph", "ut"}


class Pair(NamedTuple):
    source: Corpus
    target: Corpus
    links: np.ndarray | None  # rows of a source and a target position, if they were given
    left_out: int  # pairs with an empty side


def read_parallel(
    files: Mapping[str, File], source: Language, target: Language, folder: Path
) -> Pair:
    """`files` are a `source` with its `target`, or a `source` that is TMX; and any `alignments`."""
    languages, names = [source, target], [files.get(side, files["source"]).name for side in SIDES]
    link_lines = _lines(_text(files["alignments"], source)) if "alignments" in files else None
    if "target" in files:
        texts = [_text(files[side], each) for side, each in zip(SIDES, languages, strict=True)]
        annotated = [bool(_CONLLU_ROW.search(text[:100_000])) for text in texts]
        if any(annotated):
            if not all(annotated):
                raise InputError(_("give both sides as CoNLL-U, or both as a sentence a line"))
            corpora = _index_conllu(files, texts, languages, folder)
            every = np.arange(corpora[0].sentence_count)
            return Pair(corpora[0], corpora[1], _links(files, link_lines, corpora, every, None), 0)
        segments = [_lines(text) for text in texts]
        _check_counts([len(each) for each in segments], names, "lines")
    else:
        segments, languages = _read_tmx(files["source"], source, target)
    for lines, name in zip(segments, names, strict=True):
        for number, text in enumerate(lines, 1):
            if len(text) > MAX_SEGMENT_CHARACTERS:
                cause = _(
                    "segment {number} has over {most:,} characters",
                    number=number,
                    most=MAX_SEGMENT_CHARACTERS,
                )
                raise InputError(
                    _("{cause}: align the texts sentence by sentence", cause=cause), name
                )
    kept = np.flatnonzero([all(pair) for pair in zip(*segments, strict=True)])
    if not len(kept):
        raise InputError(_("no sentence here has a translation"), names[0])
    corpora = []
    for side, given, lines in zip(SIDES, languages, segments, strict=True):
        language = _known(given, lines[:2_000])
        blocks = _analysed([lines[n] for n in kept], language, link_lines is not None)
        corpora.append(build_index(blocks, folder / side, language=language.code))
    links = _links(files, link_lines, corpora, kept, len(segments[0]))
    return Pair(corpora[0], corpora[1], links, len(segments[0]) - len(kept))


def _bytes(file: File) -> bytes:
    def refuse(error: InputError) -> None:
        raise error

    size = file.path.stat().st_size
    if size > MAX_FILE_BYTES:
        raise InputError(
            _("a side may be at most {most} MB", most=MAX_FILE_BYTES // 2**20), file.name
        )
    with file.path.open("rb") as stream:
        members = Unpacker(size, refuse).sources(stream, file.name)
        data = [member.read() for member in islice(members, 2)]
    if len(data) != 1:
        raise InputError(_("expected one file, which may be compressed"), file.name)
    return data[0]


def _text(file: File, language: Language) -> str:
    return decode(_bytes(file), file.name, language.code_page)


def _lines(text: str) -> list[str]:
    return [normalise(line).strip() for line in text.rstrip().split("\n")]


def _known(language: Language, sample: Sequence[str]) -> Language:
    return recognise_language(" ".join(sample)) if language.code == UNDETERMINED else language


def _check_counts(counts: Sequence[int], names: Sequence[str], what: str) -> None:
    if counts[0] != counts[1]:
        raise InputError(
            _(
                "{names} has {counts:,} {what} and {other} has {other_count:,}: the two must match "
                "one for one",
                names=names[0],
                counts=counts[0],
                what=what,
                other=names[1],
                other_count=counts[1],
            )
        )
    if counts[0] > MAX_PAIRS:
        raise InputError(
            _("a parallel corpus may have at most {most:,} pairs", most=MAX_PAIRS), names[0]
        )


def _index_conllu(
    files: Mapping[str, File], texts: list[str], languages: list[Language], folder: Path
) -> list[Corpus]:
    names = [files[side].name for side in SIDES]
    _check_counts([len(_CONLLU_ROW.findall(text)) for text in texts], names, "sentences")
    ours, theirs = (_SENTENCE_ID.findall(text) for text in texts)
    if ours != theirs and sorted(ours) == sorted(theirs):
        first = next(a for a, b in zip(ours, theirs, strict=True) if a != b)
        raise InputError(
            _("the sentences are in another order, from sent_id {first} on", first=first), names[1]
        )
    corpora = []
    for side, given, text in zip(SIDES, languages, texts, strict=True):
        language = _known(given, re.findall(r"^\d+\t([^\t]*)", text[:500_000], re.MULTILINE))
        blocks = read_files([files[side]], ReadOptions(language=language.code))
        corpora.append(build_index(blocks, folder / side, language=language.code))
    _check_counts([corpus.sentence_count for corpus in corpora], names, "sentences")
    return corpora


def _read_tmx(
    file: File, source: Language, target: Language
) -> tuple[list[list[str]], list[Language]]:
    data = _bytes(file)
    if b"<tmx" not in data[:5_000].replace(b"\0", b""):
        raise InputError(_("this is not TMX, so give the file of its translations too"), file.name)
    units: list[dict[str, str]] = []
    declared = ""
    for element in iter_xml(data, file.name, ["header", "tu"]):
        if local_name(element) == "header":
            declared = _tag(element.get("srclang", ""))
            continue
        units.append({})
        for variant in element.iterfind("{*}tuv"):
            tag = variant.get("{http://www.w3.org/XML/1998/namespace}lang") or variant.get("lang")
            text = "".join(_without_codes(each) for each in variant.iterfind("{*}seg"))
            units[-1].setdefault(_tag(tag or ""), " ".join(normalise(text).split()))
        _check_counts([len(units)] * 2, [file.name], "units")
    tags = list(dict.fromkeys(tag for unit in units for tag in unit if tag))
    chosen: list[list[str]] = []
    for language in (source, target):
        free = [tag for tag in tags if not chosen or tag not in chosen[0]]
        if language.code == UNDETERMINED:
            bases = {tag.partition("-")[0] for tag in free}
            first = declared if declared in free else next(iter(free), "")
            if chosen and len(bases) > 1:
                raise InputError(
                    _("choose the target language: {names}", names=", ".join(free)), file.name
                )
            language = get_language(first.partition("-")[0] or None)
        alike = [tag for tag in free if tag.partition("-")[0] == language.base]
        regional = [tag for tag in alike if tag == _tag(language.code) != language.base]
        chosen.append(regional or alike)
        if not alike:
            cause = _(
                "there is no {name} side here; the languages are: {names}",
                name=language.name,
                names=", ".join(tags),
            )
            raise InputError(cause, file.name)
    segments = [[next((u[t] for t in side if t in u), "") for u in units] for side in chosen]
    return segments, [
        get_language(side[0].partition("-")[0]) if given.code == UNDETERMINED else given
        for side, given in zip(chosen, (source, target), strict=True)
    ]


def _tag(code: str) -> str:
    return code.strip().lower().replace("_", "-")


def _without_codes(element: Element) -> str:
    own = "" if local_name(element) in _CODES else element.text or ""
    inner = [] if local_name(element) in _CODES else list(element)
    return own + "".join(_without_codes(child) + (child.tail or "") for child in inner)


def _analysed(lines: list[str], language: Language, tokenised: bool) -> Iterator[Block]:
    """Each line as one sentence. Given alignments count the words between its spaces."""
    analyser = load_analyser(None, language)
    for start in range(0, len(lines), _SENTENCES_A_BLOCK):
        sentences = [
            [Piece(word, True) for word in line.split()]
            if tokenised
            else [piece for sentence in analyser.sentences(line) for piece in sentence]
            or [Piece(line)]
            for line in lines[start : start + _SENTENCES_A_BLOCK]
        ]
        layers = analyser.annotate([[piece.word for piece in each] for each in sentences])
        schema = {"word": pl.String, "space_after": pl.Boolean, "surface": pl.String}
        columns = zip(*(piece for each in sentences for piece in each), strict=True)
        yield pl.DataFrame(dict(zip(schema, columns, strict=True)), schema=schema).with_columns(
            *(pl.Series(name, values, pl.String) for name, values in layers.items()),
            sentence=np.repeat(np.arange(len(sentences)), [len(each) for each in sentences]),
        )


def _links(
    files: Mapping[str, File],
    lines: list[str] | None,
    corpora: list[Corpus],
    kept: np.ndarray,
    total: int | None,
) -> np.ndarray | None:
    if lines is None:
        return None
    name, total = files["alignments"].name, total or len(kept)
    # The last pairs may have no links, and so no lines; but not most of them.
    if not 0.9 * total - 1 <= len(lines) <= total:
        raise InputError(
            _(
                "there are {count:,} lines for {total:,} sentence pairs",
                count=len(lines),
                total=total,
            ),
            name,
        )
    (starts, lengths), (others, other_lengths) = (c.extent(np.arange(len(kept))) for c in corpora)
    links = []
    for sentence, number in enumerate(kept[kept < len(lines)].tolist()):
        for text in lines[number].split():
            link = _LINK.fullmatch(text)
            if not link:
                raise InputError(
                    _("“{text}” is not a link such as 0-2", text=text[:40]), name, number + 1
                )
            i, j = int(link[1]), int(link[2])
            if i >= lengths[sentence] or j >= other_lengths[sentence]:
                sizes = _(
                    "{lengths} and {other_lengths} words",
                    lengths=lengths[sentence],
                    other_lengths=other_lengths[sentence],
                )
                cause = _(
                    "{text} lies outside a pair of {sizes}; links count from 0, source first",
                    text=text,
                    sizes=sizes,
                )
                raise InputError(cause, name, number + 1)
            links.append((starts[sentence] + i, others[sentence] + j))
    return np.unique(np.array(links, np.int64).reshape(-1, 2), axis=0)

"""A specification with every choice made, checked against its corpora."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from acquisition.corpus.combined import combine
from acquisition.corpus.index import Corpus
from acquisition.corpus.keys import Keys
from acquisition.extraction.methods import METHODS
from acquisition.extraction.spec import RunSpec
from acquisition.measures import DEFAULT_MEASURES, MEASURES
from acquisition.patterns import syntax as s
from acquisition.patterns.checks import layers_used, own_tag_layer, prepare
from acquisition.patterns.notations import parse_patterns
from acquisition.presets import PRESETS, likely_language, scaled_min_freq
from workspace.errors import InputError
from workspace.wording import gettext as _

VARIATION = {"entropy", "relative_entropy"}


@dataclass(frozen=True)
class Plan:
    spec: RunSpec  # with the preset's choices spelled out, so it repeats the run exactly
    corpus: Corpus  # all the corpora as one
    patterns: list[s.Pattern]
    min_freq: int
    measures: tuple[str, ...]
    sort: str
    reference: Corpus | None
    forms: bool  # whether candidates get `form`, `identity` and their links to longer ones

    @property
    def keys(self) -> Keys:
        spec = self.spec
        return self.corpus.keys(spec.key, spec.keep_case, spec.by_pos and (spec.tags or True))


def plan_run(
    spec: RunSpec, corpora: Sequence[Corpus], reference: Corpus | None = None, forms: bool = True
) -> Plan:
    """Raises InputError if the run cannot be done on these corpora. It counts nothing."""
    corpus = combine(corpora, spec.language, spec.skip_duplicates)
    if spec.preset:
        choices = PRESETS[spec.preset].settings(corpus)
        choices.setdefault("min_freq", scaled_min_freq(corpus.words))
        if reference or (spec.measures and choices["sort"] not in spec.measures):
            del choices["sort"]
        spec = RunSpec.from_json(choices | spec.to_json() | {"preset": None})
    if spec.method:
        spec = replace(spec, ngrams=spec.ngrams or METHODS[spec.method].lengths)
    if spec.stop_words is True and not likely_language(corpus).stop_words:
        cause = _("no stop words are known for this language; name the language, or give a list")
        raise InputError(cause, field="stop_words")
    patterns = spec.parsed_patterns()
    spec = replace(spec, tags=spec.tags or own_tag_layer(corpus, patterns) or corpus.tag_layer)
    patterns = prepare(corpus, patterns, spec.mode, spec.tags)
    if (spec.by_pos or spec.tags) and spec.tags not in corpus.layers:
        cause = _("{name} has no {tags} tags", name=corpus.name, tags=spec.tags or "part-of-speech")
        raise InputError(cause, field="by_pos" if spec.by_pos else "tags")

    sort = spec.sort or _default_sort(spec, patterns, reference is not None)
    measures = spec.measures or DEFAULT_MEASURES
    if reference and not spec.measures:
        measures += tuple(name for name, measure in MEASURES.items() if measure.contrast)
    if sort not in (*measures, "freq"):
        measures += (sort,)
    for name in measures:
        if MEASURES[name].contrast and not reference:
            raise InputError(
                _("the measure {name} needs a reference corpus", name=name), field="reference"
            )
    if reference:
        reference = combine([reference], corpus.language.code)
        if spec.key in corpus.layers - reference.layers:
            cause = _("{name} has no lemmas; key the candidates by word", name=reference.name)
            raise InputError(cause, field="reference")
    min_freq = spec.min_freq or 1
    spec = replace(spec, min_freq=min_freq, measures=measures, sort=sort)
    return Plan(spec, corpus, patterns, min_freq, measures, sort, reference, forms)


def _default_sort(spec: RunSpec, patterns: list[s.Pattern], has_reference: bool) -> str:
    if spec.measures:
        return spec.measures[0]
    if has_reference:
        return "keyness_ll"
    if spec.method:
        return METHODS[spec.method].sort
    if spec.ngrams and spec.ngrams[0] == 1:
        return "freq"
    # Log-likelihood beyond pairs is defined only for words in a row.
    gapped = any(isinstance(part, s.Ignored | s.Tree) for part in s.walk(tuple(patterns)))
    return "simple_ll" if gapped else "ll"


def columns_needed(spec: RunSpec, forms: bool) -> frozenset[str]:
    """The block columns that a run can use: an index made for it alone needs no others."""
    patterns = spec.parsed_patterns()
    if spec.preset:
        patterns = [p for text in PRESETS[spec.preset].patterns() for p in parse_patterns(text)]
    columns = {spec.key, spec.tags or "upos"} | layers_used(patterns)
    if forms or spec.exclude or spec.stop_words or "nc_value" in (*spec.measures, spec.sort):
        columns |= {"lemma"}
    if forms or spec.skip_duplicates or VARIATION & {*spec.measures, spec.sort}:
        columns |= {"word", "space_after", "surface"}
    if spec.method == "xtract":
        columns |= {"head", "deprel"}
    return frozenset(columns)

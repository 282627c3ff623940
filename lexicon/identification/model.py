"""Learning from annotated text which possible occurrences are real, seen before or not.

A linear model over words and structures, and a forest over how often each was marked, vote. All
that they are told of a stretch of training text is counted on the other stretches, so that it
looks as new text will. A pretrained encoder adds a third vote.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression

from acquisition.corpus.arrays import fingerprint
from acquisition.corpus.index import Corpus
from annotation.spans.span import Annotations
from lexicon.identification.candidates import Proposer, by_size
from lexicon.identification.features import Columns, Describer, mix, verb_stems
from lexicon.identification.matches import NO_ENTRY, Matches
from lexicon.identification.text import Text
from lexicon.identification.vectors import Vectors
from workspace.errors import InputError
from workspace.progress import Progress, unreported
from workspace.wording import gettext as _

STRETCHES = 10
FOLDS = 5
# With fewer spans than this that resemble others, what was marked is merely looked up.
LEAST_SPANS = 10
MAX_TRAINING_WORDS = 3_000_000
MAX_NEGATIVES = 80_000
# A structure that is marked less often than this is proposed only with lemmas seen before.
LEAST_STRUCTURE_SHARE = 0.002
LEAST_THRESHOLD = 0.15
TREES = 150
REGULARISATION = 0.5
PRIOR_WEIGHT = 2.0

_COUNTED = (
    *("type", "structure", "tags", "forms", "type_structure", "type_gap", "head", "other"),
    *("head_structure", "other_structure", "rest", "head_alone", "other_alone", "main_words"),
    *("function_words", "head_function_words", "ending", "xpos", "structure_gap", "between"),
)
_CATEGORY_CLUES = ("type", "head_structure", "structure", "tags")

Lister = Callable[[Text], Iterable[Matches]]


class Rows(NamedTuple):
    names: Columns
    numbers: np.ndarray
    main_words: np.ndarray


class Counts:
    """How often each value of a feature was met, how often marked, and in how many expressions."""

    def __init__(self, values: np.ndarray, marked: np.ndarray, types: np.ndarray) -> None:
        self.values, places = np.unique(np.append(values, np.uint64(0)), return_inverse=True)
        places = places[:-1]
        distinct = np.unique(mix(values, types)[marked], return_index=True)[1]
        groups = places, places[marked], places[marked][distinct]
        self.table = np.array([np.bincount(each, minlength=len(self.values)) for each in groups])

    def of(self, values: np.ndarray) -> np.ndarray:
        places = np.searchsorted(self.values, values).clip(max=len(self.values) - 1)
        return self.table[:, places] * (self.values[places] == values)


class Model:
    """`lister` gives a lexicon's matches, which are then one more thing to go by."""

    def __init__(
        self,
        corpus: Corpus,
        annotations: Annotations,
        layers: frozenset[str],
        lister: Lister = lambda text: (),
        encoder: str | None = None,
        progress: Progress = unreported,
    ) -> None:
        if not any(annotations.values()):
            raise InputError(_("no expression is marked in the text to learn from"))
        text = Text(corpus, np.array(sorted(annotations)))
        if text.lengths.sum() > MAX_TRAINING_WORDS:
            raise InputError(
                _("the text to learn from may have {most:,} words", most=MAX_TRAINING_WORDS)
            )
        self.layers, self.lister = layers & corpus.layers, lister
        self.vectors = Vectors(encoder) if encoder else None
        self.verb_stems = verb_stems(text)
        self.tag_layer = next((name for name in ("upos", "xpos") if name in self.layers), None)
        gold = {
            tuple(start + word for word in span.words): span.category
            for sentence, start in zip(text.sentences.tolist(), text.starts.tolist(), strict=True)
            for span in annotations[sentence]
        }
        self.categories = sorted(set(gold.values()))
        marked = by_size(gold)
        self.proposer = Proposer(text, marked, self.tag_layer)
        describer = self._describer(text)
        known = [describer.describe(w, np.zeros(w.shape[1], bool))[0] for w in marked.values()]
        self.known = {name: np.concatenate([k[name] for k in known]) for name in _CATEGORY_CLUES}
        spans = [tuple(span) for words in marked.values() for span in words.T.tolist()]
        self.known_categories = np.array([self.categories.index(gold[span]) for span in spans])

        groups, rows = self._candidates(text, describer)
        prints = np.concatenate([fingerprint(words) for words, _ in groups])
        real = np.isin(prints, np.concatenate([fingerprint(words) for words in marked.values()]))
        firsts = np.concatenate([words[0] for words, _ in groups])
        progress(0.1)
        self._fit(text, rows, real, text.rows(firsts) * STRETCHES // len(text.sentences), len(gold))
        progress(1)

    def _describer(self, text: Text) -> Describer:
        return Describer(text, self.layers, self.tag_layer, self.verb_stems)

    def _candidates(
        self, text: Text, describer: Describer
    ) -> tuple[list[tuple[np.ndarray, np.ndarray]], Rows]:
        groups, names, numbers, main_words = [], [], [], []
        for words, entry in self.proposer.propose(text, self.lister(text)):
            familiar = [np.isin(v, self.known[n]) for n, v in describer.identity(words).items()]
            kept = np.any([*familiar, entry != NO_ENTRY], axis=0)
            groups.append((words[:, kept], entry[kept]))
            named, numbered, main = describer.describe(words[:, kept], entry[kept] != NO_ENTRY)
            names.append(named)
            main_words.append(main)
            numbers.append(np.array(list(numbered.values()), np.float32).T)
        if not groups:
            return [], Rows({}, np.zeros(0), np.zeros(0))
        joined = {name: np.concatenate([part[name] for part in names]) for name in names[0]}
        return groups, Rows(joined, np.concatenate(numbers), np.concatenate(main_words))

    def _fit(
        self, text: Text, rows: Rows, real: np.ndarray, stretch: np.ndarray, spans: int
    ) -> None:
        def counted(chosen: np.ndarray) -> dict[str, Counts]:
            types = rows.names["type"][chosen]
            return {n: Counts(rows.names[n][chosen], real[chosen], types) for n in _COUNTED}

        self.counts = counted(np.ones(len(real), bool))
        history = np.zeros((len(_COUNTED), 3, len(real)), np.float32)
        for number in range(STRETCHES):
            here = stretch == number
            history[:, :, here] = _history(counted(~here), rows, here)
        usable = _plausible(history, rows)
        self.linear: Any = None
        self.threshold = 0.5
        folds = stretch % FOLDS
        sides = [np.unique(folds[usable & (real == side)]) for side in (True, False)]
        if real[usable].sum() < LEAST_SPANS or min(map(len, sides)) < 2:
            return
        # Of plentiful negatives a sample is enough, if each stands for those left out.
        easy = usable & ~real & (history[0, 1] == 0)
        share = min(1, MAX_NEGATIVES / max(easy.sum(), 1))
        usable &= ~easy | (np.random.default_rng(0).random(len(real)) < share)
        weights, real, folds = np.where(easy, 1 / share, 1)[usable], real[usable], folds[usable]
        names, dense = _inputs(rows, history, usable)
        values, uses = np.unique(names, return_counts=True)
        self.vocabulary = values[uses > 1]
        wide = self._wide(names, dense)
        self.threshold = _threshold(wide, real, weights, folds, spans)
        self.linear = _linear().fit(wide, real, weights)
        self.forest = ExtraTreesClassifier(
            TREES, min_samples_leaf=2, max_features=0.2, n_jobs=-1, random_state=0
        ).fit(dense, real, weights)
        if self.vectors:
            encoded = self.vectors(text, rows.main_words[usable], dense)
            self.encoded = _linear().fit(encoded, real, weights)

    def _chances(
        self, text: Text, rows: Rows, history: np.ndarray, chosen: np.ndarray
    ) -> np.ndarray:
        names, dense = _inputs(rows, history, chosen)
        voters = [(self.linear, self._wide(names, dense)), (self.forest, dense)]
        if self.vectors:
            voters.append((self.encoded, self.vectors(text, rows.main_words[chosen], dense)))
        return np.mean([voter.predict_proba(inputs)[:, 1] for voter, inputs in voters], axis=0)

    def _wide(self, names: np.ndarray, dense: np.ndarray) -> sparse.csr_matrix:
        places = np.searchsorted(self.vocabulary, names).clip(max=len(self.vocabulary) - 1)
        known = self.vocabulary[places] == names
        starts = np.append(0, np.cumsum(known.sum(axis=1)))
        shape = len(names), len(self.vocabulary)
        named = sparse.csr_matrix((np.ones(starts[-1], np.float32), places[known], starts), shape)
        return sparse.hstack([named * 0.5, sparse.csr_matrix(dense)], format="csr")

    def matches(self, text: Text) -> Iterator[Matches]:
        """Those that are likelier than the threshold."""
        groups, rows = self._candidates(text, self._describer(text))
        if not len(rows.numbers):
            return
        history = _history(self.counts, rows, np.ones(len(rows.numbers), bool))
        usable = _plausible(history, rows)
        chance = np.zeros(len(usable))
        if self.linear is None:
            met, marked, _ = history[0]
            _, gap, connected, _, _, listed = rows.numbers.T[:6]
            chance = np.where(marked > 0, (marked + 1) / (met + 2), 0.6 * listed)
            chance *= (gap <= 2) | (connected > 0) | (listed > 0)
        elif usable.any():
            chance[usable] = self._chances(text, rows, history, usable)
        category, start = self._categories(rows), 0
        for words, entry in groups:
            kept = np.flatnonzero(chance[start : start + len(entry)] >= self.threshold)
            prior = chance[start + kept].clip(max=0.99)
            support = 0.2 + 0.6 * (prior - self.threshold) / (1 - self.threshold)
            yield Matches.of(
                words[:, kept], entry[kept], prior, category[start + kept], learned=support
            )
            start += len(entry)

    def _categories(self, rows: Rows) -> np.ndarray:
        """The commonest among the marked spans that are most like each row."""
        result = np.full(len(rows.numbers), np.bincount(self.known_categories).argmax())
        for clue in reversed(_CATEGORY_CLUES):
            values, places = np.unique(self.known[clue], return_inverse=True)
            table = np.zeros((len(values), len(self.categories)), int)
            np.add.at(table, (places, self.known_categories), 1)
            at = np.searchsorted(values, rows.names[clue]).clip(max=len(values) - 1)
            result = np.where(values[at] == rows.names[clue], table.argmax(axis=1)[at], result)
        return result


def _history(counts: dict[str, Counts], rows: Rows, chosen: np.ndarray) -> np.ndarray:
    return np.array([counts[n].of(rows.names[n][chosen]) for n in _COUNTED], np.float32)


def _plausible(history: np.ndarray, rows: Rows) -> np.ndarray:
    (_, seen, _), (met, marked, _) = history[:2]
    return (seen > 0) | (marked > LEAST_STRUCTURE_SHARE * met) | (rows.numbers[:, 5] > 0)


def _inputs(rows: Rows, history: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    met, marked, types = history[:, :, chosen].transpose(1, 0, 2)
    seen = marked[0] > 0
    usual = (marked[1] + 0.05) / (met[1] + 1)
    shares = (marked + PRIOR_WEIGHT * usual) / (met + PRIOR_WEIGHT)
    shares[0] = (marked[0] + 0.5 * seen) / (met[0] + 1)
    numbers = np.log1p(rows.numbers[chosen].T)
    dense = np.vstack([np.sqrt(shares), np.log1p(types) / 2, np.log1p(met[:8]) / 4, numbers, seen])
    names = [mix(v[chosen], np.full(len(seen), n)) for n, v in enumerate(rows.names.values())]
    # What counts for an expression seen before, such as its gap, differs from what does for others.
    names += [mix(rows.names[name][chosen], seen, seen) for name in ("gap", "size", "structure")]
    return np.array(names).T, np.ascontiguousarray(dense.T, np.float32)


def _linear() -> Any:
    return LogisticRegression(C=REGULARISATION, solver="liblinear", tol=1e-3, random_state=0)


def _threshold(
    wide: sparse.csr_matrix, real: np.ndarray, weights: np.ndarray, folds: np.ndarray, spans: int
) -> float:
    """Half the best F1, which is the best threshold for true probabilities.

    Only the linear model estimates it: a forest can work a fold's labels out from the counts.
    """
    chances = np.zeros(len(real))
    for fold in np.unique(folds):
        out = folds == fold
        linear = _linear().fit(wide[~out], real[~out], weights[~out])
        chances[out] = linear.predict_proba(wide[out])[:, 1]
    order = np.argsort(-chances)
    f1 = 2 * np.cumsum(real[order]) / (np.cumsum(weights[order]) + spans)
    return max(float(f1.max()) / 2, LEAST_THRESHOLD)

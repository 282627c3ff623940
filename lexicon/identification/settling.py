"""One consistent reading of each sentence, chosen among matches that compete for its words."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from acquisition.corpus.arrays import changes, group, run_lengths
from lexicon.identification.matches import REASONS, Matches
from lexicon.identification.relaxation import Constraints, Labels, relax
from lexicon.identification.senses import FITTING_FILLER, Reading
from lexicon.identification.text import Text
from workspace.errors import InputError
from workspace.wording import gettext as _

RIVALRY = -1.0
# Among a batch of a million words, WordNet's expressions have a few thousand.
MAX_RIVALRIES = 5_000_000
# Sums of tenths that should be nought are not quite.
EPSILON = 1e-5


@dataclass
class Settlement:
    """For each match: whether it is taken, and its weight, which is not a probability."""

    taken: np.ndarray
    weight: np.ndarray
    doubtful: np.ndarray  # it tied with a rival, or the weights never came to rest
    rivals: np.ndarray  # a row for each of the two matches in every rivalry
    frame_support: np.ndarray
    label_weights: np.ndarray  # see `Reading.label` and `Slot.labels`


def settle(text: Text, matches: Matches, readings: Mapping[int, list[Reading]]) -> Settlement:
    own = matches.supports.sum(axis=1)
    involved = np.zeros(len(matches), bool)
    involved[list(readings)] = True
    # Nothing could raise a match that has neither support nor a frame.
    rivals, shared = _rivals(text, matches, (own > -EPSILON) | involved)
    involved[rivals.ravel()] = True
    chosen = np.flatnonzero(involved)
    yes = np.cumsum(involved) - 1  # the label "yes" of each match that is involved

    network = _Network(matches.prior[chosen], own[chosen], text.rows(matches.first[chosen]))
    for match, senses in readings.items():
        network.add_senses(int(yes[match]), senses)
    extra = np.array(network.constraints).reshape(-1, 3).T
    targets, contexts, strengths = extra[0].astype(int), extra[1].astype(int), extra[2]
    # Or two short matches would always outvote the better supported one that holds them both.
    # That a short one is often real when it stands alone says nothing against the long one.
    inner = (own - matches.supports[:, list(REASONS).index("record")].clip(0))[rivals[::-1]]
    encloses = (shared == matches.sizes[rivals[::-1]]) & (own[rivals] > inner + EPSILON)
    encloses &= (shared < matches.sizes[rivals]) | (own[rivals] > own[rivals[::-1]] + EPSILON)
    constraints = Constraints(
        np.concatenate([*yes[rivals], targets]),
        np.concatenate([*yes[rivals[::-1]], contexts]),
        np.append(RIVALRY * ~encloses.ravel(), strengths),
    )
    weights, converged = relax(network.labels(), constraints)

    framed = np.zeros(len(matches))
    framed[chosen] = np.bincount(targets, strengths * weights[contexts], len(weights))[
        : len(chosen)
    ]
    own = own + framed
    weight = (own > -EPSILON).astype(float)
    weight[chosen] = weights[: len(chosen)]
    taken = _decode(matches, weight, own > -EPSILON, rivals)
    doubtful = np.zeros(len(matches), bool)
    doubtful[chosen] = ~converged[: len(chosen)]
    tied = np.abs(weight[rivals[0]] - weight[rivals[1]]) < EPSILON
    doubtful[rivals[:, tied].ravel()] = True
    return Settlement(taken, weight, doubtful, rivals, framed, weights)


class _Network:
    """Labels "yes" for all the matches, then "no" for all, then those of senses and roles."""

    def __init__(self, priors: np.ndarray, supports: np.ndarray, rows: np.ndarray) -> None:
        self.priors, self.supports = priors, supports
        self.problems = np.unique(rows, return_inverse=True)[1]
        self.variables = len(priors)
        self.further: list[tuple[int, float, float, int]] = []
        self.constraints: list[tuple[int, int, float]] = []

    def _variable(self, match: int, labels: list[tuple[float, float]]) -> range:
        first = 2 * len(self.priors) + len(self.further)
        self.further += [(self.variables, *label, self.problems[match]) for label in labels]
        self.variables += 1
        return range(first, first + len(labels))

    def add_senses(self, match: int, readings: list[Reading]) -> None:
        senses = self._variable(match, [(each.share, each.support) for each in readings])
        for reading, sense in zip(readings, senses, strict=True):
            reading.label = sense
            claims: dict[int, list[int]] = {}
            for slot in reading.slots:
                fillers = [((1 + fit) / 2, 0.0) for fit in slot.fits.values()]
                labels = self._variable(match, [*fillers, (0.3, 0.0)])  # the last is "unfilled"
                slot.labels = dict(zip(slot.fits, labels, strict=False))
                for word, label in slot.labels.items():
                    fit = FITTING_FILLER * slot.fits[word]
                    share = fit / len(reading.slots)
                    self.constraints += [(label, sense, fit), (sense, label, share)]
                    self.constraints += [(match, label, share / len(readings))]
                    for other in claims.setdefault(word, []):
                        self.constraints += [(label, other, RIVALRY), (other, label, RIVALRY)]
                    claims[word].append(label)

    def labels(self) -> Labels:
        variable, weight, support, problem = np.array(self.further).reshape(-1, 4).T
        matches = np.arange(len(self.priors))
        return Labels(
            np.concatenate([matches, matches, variable.astype(int)]),
            np.concatenate([self.priors, 1 - self.priors, weight]),
            np.concatenate([self.supports, np.zeros(len(matches)), support]),
            np.concatenate([self.problems, self.problems, problem.astype(int)]),
        )


def _rivals(text: Text, matches: Matches, eligible: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pairs that share words, and how many. Coordination may share: "take baths and naps"."""
    wanted = eligible.repeat(matches.sizes)
    words, owners = matches.words[wanted], np.arange(len(matches)).repeat(matches.sizes)[wanted]
    order, sizes = group([(words, text.size)], at_least=2)
    if (sizes * (sizes - 1) // 2).sum() > MAX_RIVALRIES:
        raise InputError(_("too many matches overlap: does this text repeat the same few words?"))
    words, owners = words[order], owners[order]
    pairs, rows = [np.zeros(0, np.int64)], np.arange(len(words))
    for distance in range(1, len(words)):
        rows = rows[rows + distance < len(words)]
        rows = rows[words[rows] == words[rows + distance]]
        if not len(rows):
            break
        pairs.append(owners[rows] * len(matches) + owners[rows + distance])
    packed = np.sort(np.concatenate(pairs))
    firsts = np.flatnonzero(changes(packed))
    rivals = np.array(np.divmod(packed[firsts], max(len(matches), 1)))
    earlier, later = np.sort(matches.last[rivals], axis=0)
    coordinated = (text.heads(later) == earlier) & text.fits("deprel", "^conj", later)
    coordinated &= np.equal(*matches.first[rivals]) & np.equal(*matches.sizes[rivals])
    return rivals[:, ~coordinated], run_lengths(firsts, len(packed))[~coordinated]


def _decode(
    matches: Matches, weight: np.ndarray, supported: np.ndarray, rivals: np.ndarray
) -> np.ndarray:
    """Take supported matches by falling weight, then the longer and the leftmost, skipping any
    whose rival is taken. Equal rivals hold each other down, so a low weight alone rejects none."""
    taken = supported.copy()
    rivals = rivals[:, supported[rivals].all(axis=0)]
    one, other = rivals
    lead = np.round((weight[one] - weight[other]) / EPSILON)
    for values in (matches.sizes, -matches.first, -matches.last):
        lead = np.where(lead == 0, values[one] - values[other], lead)
    better, worse = np.where(lead >= 0, rivals, rivals[::-1])
    while len(better):
        threatened = np.zeros(len(taken), bool)
        threatened[worse] = True
        beaten = worse[~threatened[better]]
        taken[beaten if len(beaten) else worse[:1]] = False
        open_still = taken[better] & taken[worse]
        better, worse = better[open_still], worse[open_still]
    return taken

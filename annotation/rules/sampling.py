"""Drawing samples of candidates, and estimating precision from their decisions."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotation.agreement.coefficients import Z_95
from annotation.agreement.counts import Integers


class Band(NamedTuple):
    population: int
    decided: int
    admitted: int


class Estimate(NamedTuple):
    precision: float
    interval: tuple[float, float] | None
    standard_error: float | None = None


def draw(population: int, size: int, seed: int) -> Integers:
    """Distinct row numbers, in random order."""
    return np.random.default_rng(seed).choice(population, min(size, population), replace=False)


def tertiles(freqs: Integers) -> list[int]:
    """The lowest frequency of each band after the first. Equal frequencies share a band."""
    bounds, rest = [], np.sort(freqs)
    for bands_left in (3, 2):
        if len(rest):
            rest = rest[rest > rest[math.ceil(len(rest) / bands_left) - 1]]
            bounds += rest[:1].tolist()
    return bounds


def band_members(freqs: Integers, bounds: Sequence[int]) -> list[Integers]:
    bands = np.searchsorted(bounds, freqs, side="right")
    return [np.flatnonzero(bands == band) for band in range(len(bounds) + 1)]


def stratified(freqs: Integers, size: int, bounds: Sequence[int], seed: int) -> list[Integers]:
    """Row numbers for each band: equal shares, and what a small band lacks goes to the others."""
    members = band_members(freqs, bounds)
    drawn = {}
    for done, band in enumerate(sorted(range(len(members)), key=lambda n: len(members[n]))):
        rows = members[band]
        drawn[band] = rows[draw(len(rows), size // (len(members) - done), seed + band)]
        size -= len(drawn[band])
    return [drawn[band] for band in range(len(members))]


def wilson(admitted: int, decided: int) -> Estimate | None:
    if not decided:
        return None
    p, pull = admitted / decided, Z_95**2 / decided
    centre = (p + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * p * (1 - p) + pull**2 / 4) / (1 + pull)
    return Estimate(p, (max(centre - margin, 0.0), min(centre + margin, 1.0)))


def weighted_precision(bands: Sequence[Band]) -> Estimate | None:
    """Precision of the whole list, each band weighing as much as its population."""
    bands = [band for band in bands if band.population]
    if not bands or not all(band.decided for band in bands):
        return None
    total = sum(band.population for band in bands)
    precision = variance = 0.0
    for population, decided, admitted in bands:
        share, p = population / total, admitted / decided
        precision += share * p
        if decided < population:
            spread = p * (1 - p) / (decided - 1) if decided > 1 else math.nan
            variance += share**2 * (1 - decided / population) * spread
    if not variance > 0:
        return Estimate(precision, None)
    error = math.sqrt(variance)
    ends = max(precision - Z_95 * error, 0.0), min(precision + Z_95 * error, 1.0)
    return Estimate(precision, ends, error)

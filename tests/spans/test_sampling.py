from collections import Counter

import numpy as np
import pytest

from lexicon.identification.sampling import Occurrences, sampled


@pytest.mark.parametrize("seed", range(3))
def test_each_entry_gets_its_share_of_real_occurrences_commonest_first(seed):
    rng = np.random.default_rng(seed)
    entries, sizes = rng.zipf(1.5, 300) % 20, rng.integers(1, 4, 300)
    words = [tuple(rng.integers(0, 9, size).tolist()) for size in sizes]
    found = Occurrences(entries, np.arange(300), sizes, np.concatenate(words))
    sample, counts = sampled(found, 4, 1000, seed), Counter(entries.tolist())
    assert set(sample) <= set(zip(entries.tolist(), range(300), words, strict=True))
    assert Counter(entry for entry, *_ in set(sample)) == {e: min(n, 4) for e, n in counts.items()}
    assert sample == sorted(sample, key=lambda each: (-counts[each[0]], each[:2]))
    assert sampled(found, 4, 5, seed) == sample[:5] != sampled(found, 4, 5, seed + 1)

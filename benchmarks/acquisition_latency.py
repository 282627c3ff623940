"""How long the calls behind a page take on an open index, after one call of each kind.

python benchmarks/acquisition_latency.py INDEX
"""

import statistics
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent.parent))

from acquisition.corpus.index import Corpus
from acquisition.evidence.concordance import View, candidate_concordance, pattern_concordance
from acquisition.evidence.gather import candidate_evidence
from acquisition.extraction.plan import plan_run
from acquisition.extraction.run import extract
from acquisition.extraction.spec import RunSpec

PATTERNS = [
    '[lemma="take"] []{0,3} [lemma="off"]',
    '"decision"',
    '[upos="ADJ"] [upos="NOUN"]',
    '[upos="ADJ"] [lemma="idea"]',
    '[upos="VERB"] >obj [upos="NOUN"]',
]
RANKS = [0, 10, 100, 1_000, 10_000, 100_000]


def show(label: str, call: Callable[[Any], object], cases: Sequence[object]) -> None:
    call(cases[-1])
    times = []
    for case in cases:
        start = time.perf_counter()
        call(case)
        times.append(round(1000 * (time.perf_counter() - start)))
    print(f"{label}: median {statistics.median(times):.0f} ms of {times}", flush=True)


def time_run(corpus: Corpus, name: str, spec: RunSpec) -> None:
    start = time.perf_counter()
    plan = plan_run(spec, [corpus])
    frame = extract(plan)
    print(f"{name}: {frame.height:,} candidates in {time.perf_counter() - start:.1f} s")
    ranks = [rank for rank in RANKS if rank < frame.height]
    rows = [frame.select("expression", "pos", "freq").row(rank) for rank in ranks]
    show(
        "  concordance",
        lambda row: candidate_concordance(plan, row[0], row[1], View(), row[2]),
        rows,
    )
    show("  evidence", lambda rank: candidate_evidence(plan, frame, [rank]), ranks)


if __name__ == "__main__":
    index = Corpus.open(Path(sys.argv[1]))
    show("pattern concordance", lambda cql: pattern_concordance(index, [cql], View()), PATTERNS)
    time_run(index, "noun terms", RunSpec(preset="noun-terms"))
    time_run(index, "n-grams", RunSpec(ngrams=(2, 3), min_freq=max(3, index.words // 8_000_000)))

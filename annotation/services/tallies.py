"""A round's live counts. Each is a sum over items, so a change adds new and subtracts old.

| topic       | a         | b         | i          | j             | counts                     |
|-------------|-----------|-----------|------------|---------------|----------------------------|
| pair        | annotator | annotator | a's label  | b's label     | items                      |
| coincidence | votes     |           | label      | label         | ordered pairs of votes     |
| versus      | annotator |           | label      | decided label | items                      |
| work        | annotator |           | WORK       |               | seats, or milliseconds     |
| guideline   | version   |           |            |               | votes                      |
| items       |           |           | STATES     |               | items                      |
| attention   |           |           | ATTENTIONS |               | items                      |
| decided     | by person | one vote  | label      |               | items                      |
| sample      | selection | band      | admitted   |               | decided items              |
| undealt     |           |           |            |               | seats not yet assigned     |
| spans       | annotator | annotator | COUNTS     |               | see `kinds.sentences`      |
| categories  | annotator | annotator | checksum   | checksum      | spans that both marked     |
| changes     |           |           |            |               | transactions, for pollers  |

Counts that every judgement would touch are split by item into lanes, numbered in their last free
column, so that on Postgres annotators seldom wait for the same row. Readers add the lanes up.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache

from django.db import connection

from annotation.agreement.counts import coincidence_cells, pair_cells
from annotation.kinds import ITEM_KINDS
from annotation.models import Assignment, Campaign, Item, Tally

# (round, topic, share, a, b, i, j)
Cells = Counter[tuple[int, str, str, int, int, int, int]]
# {topic: [(share, a, b, i, j, count)]}
Topics = dict[str, list[tuple[str, int, int, int, int, int]]]

CELL = ("share", "a", "b", "i", "j", "count")
WORK = (*Assignment.State.values, "timed", "milliseconds", "revised")
STATES = tuple(Item.State.values)
ATTENTIONS = tuple(Item.Attention.values)
# These would tell someone about labels; the others only about progress.
REVEALING = ("pair", "coincidence", "versus", "decided", "sample", "spans", "categories")
# A longer time on one item was a break, and would swamp the mean.
LONGEST_MILLISECONDS = 300_000
LANES = 16


def contribution(campaign: Campaign, item: Item, seats: Sequence[Assignment]) -> Cells:
    """What one item adds to its round's counts."""
    cells: Cells = Counter()
    if item.round_id is None:
        return cells
    round_id, place, lane = item.round_id, campaign.scheme.names.index, item.pk % LANES

    def add(topic: str, a: int = 0, b: int = 0, i: int = 0, j: int = 0, count: int = 1) -> None:
        # Only agreement is kept by share, so items without votes can change theirs freely.
        share = item.share if topic in ("pair", "coincidence") else ""
        cells[round_id, topic, share, a, b, i, j] += count

    add("items", i=STATES.index(item.state), j=lane)
    if item.dealt_at is None:
        add("undealt", count=item.overlap)
    if item.attention:
        add("attention", i=ATTENTIONS.index(item.attention), j=lane)
    for seat in seats:
        add("work", seat.annotator_id, i=WORK.index(seat.state))
        if seat.revised_after_seeing:
            add("work", seat.annotator_id, i=WORK.index("revised"))
        if seat.label and seat.guideline_version:
            add("guideline", seat.guideline_version, j=lane)
        if seat.label and seat.milliseconds and seat.milliseconds <= LONGEST_MILLISECONDS:
            add("work", seat.annotator_id, i=WORK.index("timed"))
            add("work", seat.annotator_id, i=WORK.index("milliseconds"), count=seat.milliseconds)
    votes = {seat.annotator_id: place(seat.blind_label) for seat in seats if seat.blind_label}
    for cell in pair_cells(votes):
        add("pair", *cell)
    for size, c, k, count in coincidence_cells(list(votes.values())):
        add("coincidence", size, lane, c, k, count)
    if item.label:
        decided, alone = place(item.label), item.votes == 1 and not item.by_person
        add("decided", int(item.by_person), int(alone), decided, lane)
        add(
            "sample",
            item.selection_id,
            item.band,
            int(campaign.scheme.labels[decided].admits),
            lane,
        )
        # A decision from one vote agrees with that vote by construction.
        for annotator, label in () if alone else votes.items():
            add("versus", annotator, 0, label, decided)
    for extra in ITEM_KINDS[campaign.kind].cells(item, seats):
        add(*extra)
    return cells


def queued(round_id: int, items: Iterable[tuple[int, int]], sign: int = 1) -> Cells:
    """What undealt items, each as (id, overlap), add to a round's counts, or take from them."""
    cells: Cells = Counter({(round_id, "changes", "", 0, 0, 0, 0): 1})
    state = STATES.index(Item.State.QUEUED)
    for item, overlap in items:
        cells[round_id, "items", "", 0, 0, state, item % LANES] += sign
        cells[round_id, "undealt", "", 0, 0, 0, 0] += sign * overlap
    return cells


def tallies_add(cells: Cells) -> None:
    """Call this last in a transaction: it locks rows that every judgement in the round needs."""
    # In one order for everyone, so that two transactions cannot each wait for the other.
    rows = sorted((*cell, count) for cell, count in cells.items() if count)
    if rows:
        with connection.cursor() as cursor:
            cursor.execute(_adding(connection.vendor), [json.dumps(rows)])


@cache
def _adding(vendor: str) -> str:
    """The rows come as one JSON array, so that one prepared statement serves any number."""
    if vendor == "sqlite":
        values = [f"json_extract(value, '$[{place}]')" for place in range(8)]
        source = "json_each(%s) WHERE true"  # SQLite cannot parse the upsert without a WHERE
    else:
        types = ["bigint", "text", "text", *["bigint"] * 5]
        values = [f"(value->>{place})::{name}" for place, name in enumerate(types)]
        source = "jsonb_array_elements(%s::jsonb)"
    table, cell = Tally._meta.db_table, "round_id, topic, share, a, b, i, j"
    return (
        f"INSERT INTO {table} ({cell}, count) SELECT {', '.join(values)} FROM {source} "
        f"ON CONFLICT ({cell}) DO UPDATE SET count = {table}.count + excluded.count"
    )


def tallies_touch(round_id: int) -> None:
    """Make open dashboards draw themselves again."""
    tallies_add(Counter({(round_id, "changes", "", 0, 0, 0, 0): 1}))


def tallies_read(round_ids: Iterable[int], topics: Collection[str] | None = None) -> Topics:
    rows = Tally.objects.filter(round__in=round_ids).exclude(count=0)
    if topics is not None:
        rows = rows.filter(topic__in=topics)
    found: Topics = defaultdict(list)
    for row in rows.values_list("topic", *CELL):
        found[row[0]].append(row[1:])
    return found


def totals(
    topics: Topics, topic: str, names: Sequence[str], a: int | None = None
) -> dict[str, int]:
    """A topic's counts by the meaning of `i`, for everyone or for one `a`."""
    found = dict.fromkeys(names, 0)
    for _, first, _, i, _, count in topics[topic]:
        if a is None or first == a:
            found[names[i]] += count
    return found


def total(topics: Topics, topic: str) -> int:
    return sum(row[-1] for row in topics[topic])

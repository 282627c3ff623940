"""Items that are whole sentences, in which annotators mark the expressions.

The content has `words`, `lemmas`, `tags` and `spaces`, the `sentence`'s number in its corpus, its
`document`, the texts `before` and `after`, the `categories`, and any `preannotation`.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any
from zlib import crc32

from annotation.kinds.base import ItemKind
from annotation.models import Annotator, Assignment, Campaign, Item
from annotation.rules.schemes import Answers, Label
from annotation.spans.agreement import COUNTS, SpanAgreement
from annotation.spans.answers import as_answers, by_majority, checked_spans, spans_in
from annotation.spans.span import Span
from workspace.errors import InputError
from workspace.wording import gettext as _

SENTENCE = "sentence"
PROMPT = "Mark the expressions in this sentence"
MARKED = Label("marked", "y", admits=True, description="The sentence holds expressions")
NONE = Label("none", "n", description="It holds no expression")
# Topics of the live counts. `a` and `b` are annotators; `i` is a place in COUNTS, or, with `j`,
# a category's checksum.
SPAN_TOPIC, CATEGORY_TOPIC = "spans", "categories"


class SentenceKind(ItemKind):
    renderer = "js/judging/kinds/sentence.js"
    template = "campaigns/kinds/sentence.html"
    gathers_answer = True

    def checked_answers(
        self, campaign: Campaign, item: Item, label: Label, answers: Answers, *, complete: bool
    ) -> Answers:
        content = item.content.data
        spans = checked_spans(answers, len(content["words"]), content["categories"])
        if bool(spans) != label.admits:
            cause = _(
                "The label is “{name}” with spans, and “{wanted}” without.",
                name=MARKED.name,
                wanted=NONE.name,
            )
            raise InputError(cause, field="answers")
        return as_answers(spans)

    def by_rule(self, campaign: Campaign, votes: Sequence[Assignment]) -> Label | None:
        spans = _settled(votes, campaign.rule)
        return None if spans is None else MARKED if spans else NONE

    def merged_answers(
        self, campaign: Campaign, label: Label, votes: Sequence[Assignment]
    ) -> Answers:
        return as_answers(_settled(votes, "majority") or [])

    def decided_answers(
        self,
        campaign: Campaign,
        item: Item,
        label: Label,
        given: Answers,
        votes: Sequence[Assignment],
    ) -> Answers:
        """Given no spans, a person accepts those of the majority that chose the label."""
        if not given and label.admits:
            given = self.merged_answers(
                campaign, label, [v for v in votes if v.label == label.name]
            )
            if not spans_in(given):
                raise InputError(
                    _("The annotators’ spans differ: say which stand."), field="answers"
                )
        return self.checked_answers(campaign, item, label, given, complete=True)

    def dispute(self, campaign: Campaign, votes: Sequence[Assignment]) -> tuple[int, int] | None:
        alike = not votes or _settled(votes, "unanimous") is not None
        return None if alike else super().dispute(campaign, votes) or (0, 0)

    def agrees(self, item: Item, label: str, answers: Answers) -> bool:
        return bool(item.decision and spans_in(answers) == spans_in(item.decision.answers))

    def cells(
        self, item: Item, seats: Sequence[Assignment]
    ) -> Iterator[tuple[str, int, int, int, int, int]]:
        votes = sorted((s.annotator_id, spans_in(s.blind_answers)) for s in seats if s.blind_label)
        for (a, first), (b, second) in combinations(votes, 2):
            pair = SpanAgreement()
            pair.add(first, second, item.content.data["tags"])
            for place, name in enumerate(COUNTS):
                yield SPAN_TOPIC, a, b, place, 0, getattr(pair, name)
            for (one, other), count in pair.categories.items():
                yield CATEGORY_TOPIC, a, b, _checksum(one), _checksum(other), count

    def figures(
        self, campaign: Campaign, topics: Mapping[str, Any], annotators: Sequence[Annotator]
    ) -> dict[str, Any]:
        pairs: dict[tuple[int, int], SpanAgreement] = defaultdict(SpanAgreement)
        for _share, a, b, place, _j, count in topics[SPAN_TOPIC]:
            vars(pairs[a, b])[COUNTS[place]] += count
        for _share, a, b, one, other, count in topics[CATEGORY_TOPIC]:
            pairs[a, b].categories[str(one), str(other)] += count
        names = {annotator.pk: annotator.name for annotator in annotators}
        rows = [
            {"annotators": [names[a], names[b]], **pair.figures()}
            for (a, b), pair in sorted(pairs.items())
            if pair.sentences
        ]
        means = {}
        for name in ("f_span", "f_token", "kappa_span", "kappa_category"):
            defined = [row[name] for row in rows if row[name] is not None]
            means[name] = sum(defined) / len(defined) if defined else None
        details = campaign.selections.values_list("details", flat=True).first() or {}
        preannotated = details.get("preannotation") or None
        return {"spans": {**means, "pairs": rows, "preannotation": preannotated}}


def _settled(votes: Sequence[Assignment], rule: str) -> list[Span] | None:
    versions = [spans_in(vote.answers) for vote in votes]
    if rule == "majority":
        return by_majority(versions)
    return versions[0] if all(each == versions[0] for each in versions) else None


def _checksum(category: str) -> int:
    return crc32(category.encode()) >> 1

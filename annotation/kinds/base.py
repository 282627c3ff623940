"""Items that are expressions, and what other kinds of item can change."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from annotation.models import Annotator, Assignment, Campaign, Item
from annotation.rules import admission
from annotation.rules.schemes import Answers, Label


class ItemKind:
    """Items that are expressions. Another kind overrides what differs."""

    # Draws an item's content on the judging screen, and on the adjudication page.
    renderer = "js/judging/kinds/expression.js"
    template = "campaigns/kinds/expression.html"
    # Whether the renderer gathers the whole answer, so that no label is chosen by itself.
    gathers_answer = False

    def offered(self, campaign: Campaign, item: Item) -> list[Label]:
        return campaign.scheme.labels

    def shown(self, content: Mapping[str, Any]) -> dict[str, Any]:
        """What an annotator is sent. Ranks and scores would sway them, so those stay behind."""
        return {name: value for name, value in content.items() if name != "origin"}

    def checked_answers(
        self, campaign: Campaign, item: Item, label: Label, answers: Answers, *, complete: bool
    ) -> Answers:
        return campaign.scheme.checked_answers(label, answers, complete=complete)

    def by_rule(self, campaign: Campaign, votes: Sequence[Assignment]) -> Label | None:
        """The label that these complete votes settle on, if they do."""
        cutoff = None if campaign.cutoff is None else campaign.cutoff / campaign.overlap
        labels = [vote.label for vote in votes]
        return admission.decide(campaign.scheme, campaign.rule, labels, cutoff)

    def merged_answers(
        self, campaign: Campaign, label: Label, votes: Sequence[Assignment]
    ) -> Answers:
        return campaign.scheme.merged_answers(v.answers for v in votes if v.label == label.name)

    def decided_answers(
        self,
        campaign: Campaign,
        item: Item,
        label: Label,
        given: Answers,
        votes: Sequence[Assignment],
    ) -> Answers:
        """A question that the adjudicator left open keeps the votes' answer, if it applies."""
        given = self.checked_answers(campaign, item, label, given, complete=False)
        voted = self.merged_answers(campaign, label, votes)
        return campaign.scheme.relevant(label, voted | given) | given if given else voted

    def dispute(self, campaign: Campaign, votes: Sequence[Assignment]) -> tuple[int, int] | None:
        """The places in the scheme of the two commonest labels, if the votes differ."""
        return admission.dispute(campaign.scheme, [vote.label for vote in votes])

    def agrees(self, item: Item, label: str, answers: Answers) -> bool:
        """Whether a vote says what the item's decision says."""
        return label == item.label

    def figures(
        self, campaign: Campaign, topics: Mapping[str, Any], annotators: Sequence[Annotator]
    ) -> dict[str, Any]:
        """What the kind adds to a round's agreement, from its own `cells`."""
        return {}

    def cells(
        self, item: Item, seats: Sequence[Assignment]
    ) -> Iterable[tuple[str, int, int, int, int, int]]:
        """Further live counts that the item adds to, as (topic, a, b, i, j, count)."""
        return ()

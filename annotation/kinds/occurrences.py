"""Items that ask whether some words are an entry's expression here, and in which sense.

The content has the sentence's `text` with `spans`, the sentences `before` and `after`, `source`,
the `entry`'s id, its headword as `form`, its `senses` and the occurrence's `place` in the project.
"""

from collections.abc import Mapping
from typing import Any

from annotation.kinds.base import ItemKind
from annotation.models import Campaign, Item
from annotation.rules.schemes import Answers, Label
from workspace.errors import InputError
from workspace.wording import gettext as _

OCCURRENCE = "occurrence"
PROMPT = "Is it the expression here?"
MAX_SENSES = 9
YES, NO, SENSE = "yes", "no", "sense "


def occurrence_labels(senses: int) -> list[Label]:
    """For entries that have up to this many senses."""
    numbers = range(1, min(senses, MAX_SENSES) + 1) if senses > 1 else ()
    return [
        *(Label(f"{SENSE}{n}", str(n), admits=True) for n in numbers),
        Label(YES, "y", admits=True, description="The expression"),
        Label(NO, "n", description="Literal, or a coincidence"),
    ]


def sense_of(content: Mapping[str, Any], label: str) -> str:
    """The id of the sense that an admitting label names, if it names one."""
    senses = content["senses"]
    if label.startswith(SENSE):
        return str(senses[int(label.removeprefix(SENSE)) - 1]["id"])
    return senses[0]["id"] if label == YES and len(senses) == 1 else ""


class OccurrenceKind(ItemKind):
    renderer = "js/judging/kinds/occurrence.js"
    template = "campaigns/kinds/occurrence.html"

    def offered(self, campaign: Campaign, item: Item) -> list[Label]:
        own = {label.name for label in occurrence_labels(len(item.content.data["senses"]))}
        return [label for label in campaign.scheme.labels if label.name in own]

    def checked_answers(
        self, campaign: Campaign, item: Item, label: Label, answers: Answers, *, complete: bool
    ) -> Answers:
        if label.name.startswith(SENSE) and label not in self.offered(campaign, item):
            names = ", ".join(each.name for each in self.offered(campaign, item))
            raise InputError(
                _("This entry has no “{name}”. Use {names}.", name=label.name, names=names),
                field="label",
            )
        return super().checked_answers(campaign, item, label, answers, complete=complete)

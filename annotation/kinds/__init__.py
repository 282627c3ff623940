"""What an item can be. Assignment, blindness, saving and adjudication are the same for all."""

from annotation.kinds.base import ItemKind
from annotation.kinds.occurrences import OCCURRENCE, OccurrenceKind
from annotation.kinds.sentences import SENTENCE, SentenceKind

ITEM_KINDS: dict[str, ItemKind] = {
    "expression": ItemKind(),
    OCCURRENCE: OccurrenceKind(),
    SENTENCE: SentenceKind(),
}

from annotation.models.campaigns import Annotator, Campaign, Deck, Guideline, Round, Selection
from annotation.models.items import Assignment, Comment, Content, Decision, Item, Judgement, Tally

__all__ = [
    "Annotator",
    "Assignment",
    "Campaign",
    "Comment",
    "Content",
    "Decision",
    "Deck",
    "Guideline",
    "Item",
    "Judgement",
    "Round",
    "Selection",
    "Tally",
]

from lexicon.models.entries import (
    Comment,
    Entry,
    Lexicon,
    Listed,
    Mention,
    Revision,
)
from lexicon.models.imports import Import
from lexicon.models.releases import Release, ReleasedEntry
from lexicon.models.wordnets import Wordnet, WordnetSense

__all__ = [
    "Comment",
    "Entry",
    "Import",
    "Lexicon",
    "Listed",
    "Mention",
    "Release",
    "ReleasedEntry",
    "Revision",
    "Wordnet",
    "WordnetSense",
]

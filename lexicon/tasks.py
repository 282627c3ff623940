"""The lexicon's job kinds, which register themselves when their services are imported."""

from lexicon.services import imports, wordnets

__all__ = ["imports", "wordnets"]

"""The lexicon's job kinds, which register themselves when their services are imported."""

from lexicon.services import identification, imports, occurrence_items, wordnets

__all__ = ["identification", "imports", "occurrence_items", "wordnets"]

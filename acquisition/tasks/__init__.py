"""The jobs of the acquisition stage. Importing a module registers its kinds."""

from acquisition.tasks import corpora, taggers, word_lists

__all__ = ["corpora", "taggers", "word_lists"]

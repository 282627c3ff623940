"""The jobs of the acquisition stage. Importing a module registers its kinds."""

from acquisition.tasks import corpora, count_tables, runs, taggers, word_lists

__all__ = ["corpora", "count_tables", "runs", "taggers", "word_lists"]

from acquisition.models.corpora import Corpus, Tagger, WordList
from acquisition.models.count_tables import CountTable
from acquisition.models.expressions import Expression
from acquisition.models.runs import Run, SavedPattern

__all__ = ["Corpus", "CountTable", "Expression", "Run", "SavedPattern", "Tagger", "WordList"]

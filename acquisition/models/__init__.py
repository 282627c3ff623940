from acquisition.models.corpora import Corpus, Tagger, WordList
from acquisition.models.expressions import Expression
from acquisition.models.runs import Run, SavedPattern

__all__ = ["Corpus", "Expression", "Run", "SavedPattern", "Tagger", "WordList"]

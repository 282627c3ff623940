"""Evidence as JSON-ready dictionaries. Items and entries keep copies of these."""

from typing import TypedDict


class Example(TypedDict):
    """A sentence as it was written, with an expression's words marked."""

    text: str
    spans: list[list[int]]  # [start, end] in code points, in text order; neighbours are joined
    corpus: str  # the corpus's name
    document: str
    sentence: int  # its number in the corpus, from 0
    words: list[int]  # the marked words' numbers in the sentence, from 0, in the expression's order


class Component(TypedDict):
    lemma: str  # in its commonest letter case
    upos: str  # the commonest tag; "" in an untagged corpus


class Variant(TypedDict):
    """One way in which the expression is written."""

    form: str  # in text order, with " … " where other words intervene
    count: int
    words: list[str]  # the form of each component, in the expression's order
    gap: int  # the most words seen to intervene; 0 if the variant is contiguous
    order: list[int]  # the components in text order: [1, 0] for "decision … made"


class Relative(TypedDict):
    """An expression that contains this one, or is contained in it."""

    expression: str
    form: str
    freq: int
    share: float  # of the shorter expression's occurrences, those inside the longer one


class Evidence(TypedDict):
    expression: str  # the identity key
    form: str  # the commonest spelling; the expression itself if it was not found
    pos: str  # the commonest tags, joined by spaces
    freq: int
    components: list[Component]
    variants: list[Variant]  # commonest first
    corpora: dict[str, int]  # frequency by corpus name
    examples: list[Example]  # best first
    longer: list[Relative]
    shorter: list[Relative]

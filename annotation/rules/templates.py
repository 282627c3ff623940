"""Ready-made schemes. Forms, the API's choices and draft guidelines follow from these."""

from typing import NamedTuple

from annotation.rules.schemes import Label, Question, Scheme, checked


class Template(NamedTuple):
    title: str
    scheme: Scheme
    rule: str = "unanimous"


def _yes_or_no(prompt: str, yes: str, no: str, *questions: Question) -> Scheme:
    labels = [Label("yes", "y", True, description=yes), Label("no", "n", description=no)]
    return checked(Scheme(labels, list(questions), prompt=prompt))


def _if_yes(name: str, prompt: str, *options: str) -> Question:
    return Question(name, prompt, options=list(options), when={"label": ["yes"]})


def _subtype(name: str, of: str, *options: str) -> Question:
    return Question(name, "Of which kind?", options=list(options), when={"type": [of]})


IS_IT_ONE = "Is this a multiword expression?"
A_UNIT = "The words act as one unit"
FREE = "A free or accidental combination"

TEMPLATES = {
    "yes-no": Template("Yes or no", _yes_or_no(IS_IT_ONE, A_UNIT, FREE)),
    "mwe-maybe-part-not": Template(
        "MWE, maybe, part or not",
        checked(
            Scheme(
                [
                    Label("mwe", admits=True, weight=2, description=A_UNIT),
                    Label("maybe", weight=1, description="Depends on the context"),
                    Label(
                        "part",
                        weight=1,
                        description="Contains one, or is part of one",
                        asks_boundaries=True,
                    ),
                    Label("not", weight=0, description=FREE),
                ],
                prompt=IS_IT_ONE,
            )
        ),
        rule="weighted",
    ),
    "term": Template(
        "Term validation",
        checked(
            Scheme(
                [
                    Label("term", admits=True, description="Names a concept of this field"),
                    Label("general", description="Everyday language, or another field’s term"),
                    Label("part", description="Too short or too long", asks_boundaries=True),
                    Label("not", description="Names no concept"),
                ],
                prompt="Is this a term of the field?",
            )
        ),
    ),
    "typology": Template(
        "MWE typology",
        _yes_or_no(
            IS_IT_ONE,
            A_UNIT,
            FREE,
            _if_yes("type", "What does it act as?", "nominal", "verbal", "adverbial", "adjectival"),
            _subtype(
                "nominal_subtype", "nominal", "noun compound", "proper name", "multiword term"
            ),
            _subtype(
                "verbal_subtype",
                "verbal",
                "prepositional verb",
                "verb-particle construction",
                "light-verb construction",
                "verbal idiom",
            ),
            _if_yes("difficulty", "What makes it a unit?", "fixed", "idiomatic", "collocation"),
        ),
    ),
    "compositionality": Template(
        "Compositionality scale",
        checked(
            Scheme(
                [
                    Label("1", admits=True, description="Not at all"),
                    Label("2", admits=True, description="Hardly"),
                    Label("3", admits=True, description="Partly"),
                    Label("4", description="Mostly"),
                    Label("5", description="Entirely"),
                ],
                ordinal=True,
                prompt="Does the meaning follow from the words?",
            )
        ),
        rule="majority",
    ),
    "complex-predicate": Template(
        "Complex predicate, with paraphrases",
        _yes_or_no(
            "Is this a complex predicate?",
            "Verb and complement form one predicate",
            "The verb keeps its full meaning",
            _if_yes("idiomaticity", "How idiomatic is it?", "idiomatic", "less idiomatic"),
            Question(
                "paraphrases",
                "Single verbs that mean the same, separated by semicolons",
                "text",
                required=False,
                when={"label": ["yes"]},
            ),
        ),
    ),
    "sentiment": Template(
        "Sentiment, with polarity and source",
        _yes_or_no(
            "Does this express a feeling?",
            "It names a feeling",
            "It names something else",
            _if_yes(
                "polarity",
                "What is its polarity?",
                "positive",
                "negative",
                "neutral",
                "context-dependent",
            ),
            _if_yes("source", "Where does the feeling arise?", "emotional", "rational", "physical"),
        ),
    ),
}
DEFAULT_TEMPLATE = "yes-no"

"""The types and parts of speech that a new lexicon starts with."""

import unicodedata

from lexicon.entries.shape import Field

# Ramisch's morphosyntactic classes, and PARSEME's categories of verbal expressions.
DEFAULT_TYPOLOGY = {
    "nominal": ["noun compound", "proper name", "multiword term"],
    "verbal": [
        *("prepositional verb", "verb-particle construction", "light-verb construction"),
        *("verbal idiom", "VID", "LVC.full", "LVC.cause", "VPC.full", "VPC.semi"),
        *("IRV", "IAV", "MVC"),
    ],
    "adverbial": [],
    "adjectival": [],
}
# Ramisch's second axis, which is independent of the first.
DEFAULT_FIELDS = [Field(name="difficulty", choices=["fixed", "idiomatic", "collocation"])]
TYPE_OF_POS = {
    "NOUN": "nominal",
    "PROPN": "nominal",
    "VERB": "verbal",
    "ADV": "adverbial",
    "ADJ": "adjectival",
}
PARTS_OF_SPEECH = {
    "NOUN": "noun",
    "PROPN": "proper noun",
    "VERB": "verb",
    "ADJ": "adjective",
    "ADV": "adverb",
    "ADP": "adposition",
    "CCONJ": "conjunction",
    "SCONJ": "subordinator",
    "DET": "determiner",
    "PRON": "pronoun",
    "NUM": "numeral",
    "INTJ": "interjection",
}
_SPELLINGS = {
    **{tag.lower(): tag for tag in PARTS_OF_SPEECH},
    **{name: tag for tag, name in PARTS_OF_SPEECH.items()},
    "n": "NOUN",
    "v": "VERB",
    "a": "ADJ",
    "s": "ADJ",
    "r": "ADV",
    "c": "CCONJ",
    "p": "ADP",
    "prep": "ADP",
    "preposition": "ADP",
    "propernoun": "PROPN",
    "other": "",
    "x": "",
    "u": "",
}


def universal_pos(written: str) -> str:
    """The universal tag for "noun", "n." and the like; an unknown name stays as it is."""
    written = unicodedata.normalize("NFKC", written).strip()
    return _SPELLINGS.get(written.rstrip(".").lower(), written)

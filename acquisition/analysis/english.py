"""Where Universal Dependencies sees English otherwise than the CLAWS tags of HanTa do."""

from collections.abc import Callable, Sequence

from acquisition.analysis.dictionary import Dictionary, keep_case

_INFLECTED = {"NN2", "AJC", "AJS", "VVD", "VVG", "VVN", "VVZ"}
_AUXILIARY_LEMMAS = {"VB": "be", "VD": "do", "VH": "have"}
_SHORT_FORMS = {
    "n't": "not",
    "ca": "can",
    "wo": "will",
    "sha": "shall",
    "'ll": "will",
    "'d": "would",
}
_SHORT_FORMS |= {"an": "a", "i": "I"}
_SHORT_FORMS |= {"me": "I", "him": "he", "them": "they", "these": "this", "those": "that"}
_OBJECT_PRONOUNS = {"us": "we", "her": "she"}
_SAME_IN_SINGULAR = {"species", "series", "news", "means", "data", "people", "clothes", "media"}

_TAG_OF_WORD = {
    word: upos
    for upos, words in {
        "ADJ": "many few fewer several same own other such former latter",
        "ADP": "than",
        "ADV": "etc etc.",
        "INTJ": "please",
        "NOUN": "today tomorrow yesterday tonight",
        "PRON": "someone anyone everyone none",
    }.items()
    for word in words.split()
}
_QUANTITIES = {"more", "most", "much", "less", "least", "little", "enough"}
_DEMONSTRATIVES = {"this", "that", "these", "those", "which", "what", "whatever"}
_WH_ADVERBS = {"when", "where", "whenever", "wherever"}
_NOMINAL = {"NOUN", "PROPN", "ADJ", "NUM"}
# What can stand between an auxiliary and its verb: "has it not really been".
_BEFORE_VERB = {"AV0", "XX0", "PNP", "EX0", "DT0", "PNI", "ORD"}


def lemma(word: str, tag: str, stem: Callable[[str, str], str], dictionary: Dictionary) -> str:
    lower = word.lower()
    if tag == "NP0":
        return word
    if tag == "PNP" and lower in _OBJECT_PRONOUNS:
        return _OBJECT_PRONOUNS[lower]
    if tag[:2] in _AUXILIARY_LEMMAS and dictionary.knows(lower) | lower.startswith("'"):
        return _AUXILIARY_LEMMAS[tag[:2]]
    if lower in _SHORT_FORMS and not tag.startswith(("N", "Z")):
        return _SHORT_FORMS[lower]
    start, hyphen, end = lower.rpartition("-")
    # Of hyphenated words only plurals are cut back: "fresh-water" is no comparative.
    inflects = tag == "NN2" if hyphen else tag in _INFLECTED
    if not inflects or end in _SAME_IN_SINGULAR or word.isupper():
        return keep_case(word, lower, dictionary.language)
    found = stem(end, tag)
    if word.istitle() and not dictionary.knows(found):
        return word  # a name such as Galapagos
    # The model guesses at the stems of words that it has not seen: "larvae", "analyses".
    if (found == end or not dictionary.knows(found)) and dictionary.knows(end):
        found = dictionary.lemma(end).lower()
    return keep_case(word, start + hyphen + found, dictionary.language)


def refine(words: Sequence[str], lemmas: list[str], upos: list[str], tags: list[str]) -> None:
    """Correct one sentence's universal tags in place."""
    count = len(words)
    for place, tag in enumerate(tags):
        word = lemmas[place]
        after = upos[place + 1] if place + 1 < count else "PUNCT"
        if word in _TAG_OF_WORD and upos[place] != "VERB":
            upos[place] = _TAG_OF_WORD[word]
        elif tag[:2] in ("VH", "VD"):
            upos[place] = "AUX" if _helps_a_verb(tags, place) else "VERB"
        elif tag[:2] == "VB":
            if "EX0" in tags[max(place - 2, 0) : place]:
                upos[place] = "VERB"
        elif tag in ("DT0", "DTQ"):
            if word in _QUANTITIES:
                upos[place] = "ADJ"
            elif word in _DEMONSTRATIVES and after not in _NOMINAL:
                upos[place] = "PRON"
        elif tag == "CJT":
            # "that" before a verb is its subject.
            upos[place] = "PRON" if after in ("VERB", "AUX") else "SCONJ"
        elif tag == "CJS" and (word in _WH_ADVERBS or (word == "so" and after != "SCONJ")):
            upos[place] = "ADV"
        elif tag == "PRP" and word == "to" and after in ("VERB", "AUX"):
            upos[place] = "SCONJ" if tags[place + 1].endswith("G") else "PART"
        elif tag in ("PRP", "PRF") and tags[place + 1 : place + 2] in (["VVG"], ["VBG"], ["VHG"]):
            upos[place] = "SCONJ"
        elif upos[place] == "NOUN" and place and _is_name(words, place):
            upos[place] = "PROPN"


def _helps_a_verb(tags: list[str], place: int) -> bool:
    following = [tag for tag in tags[place + 1 : place + 5] if tag not in _BEFORE_VERB]
    forms = "ND" if tags[place][1] == "H" else "IB"
    is_negated = tags[place + 1 : place + 2] == ["XX0"]
    return is_negated or (bool(following) and following[0][0] == "V" and following[0][-1] in forms)


def _is_name(words: Sequence[str], place: int) -> bool:
    """A capital inside a sentence makes a name, unless the whole sentence is a heading."""
    return words[place][0].isupper() and any(len(word) > 3 and word.islower() for word in words)

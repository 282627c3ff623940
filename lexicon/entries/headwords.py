"""From a headword to its components, and to the keys under which corpora know it."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice, product

from acquisition.analysis.headwords import analyse_headwords
from acquisition.languages import Language
from lexicon.entries.shape import Component, Entry

MAX_SPELLINGS = 32

PLACEHOLDERS = {
    "en": "someone|somebody|something|somewhere|oneself|sb|sth|smb|smth|s\\.o\\.|one(?=['’]s)",
    "fr": "quelqu['’]un|quelque chose|qqn|qqch|qn|qch",
    "de": "jemand(?:e[mns])?|etwas|jmd[mns]?|jd[mns]?|etw",
    "es": "alguien|algo",
    "pt": "alguém|algo",
    "it": "qualcuno|qualcosa|qc|qcs",
    "nl": "iemands?|iets",
    "el": "κάποιο[νς]|κάποιου|κάτι",
    "ga": "duine éigin|rud éigin",
}
ARTICLES = {
    "en": "a an the",
    "fr": "le la les l' un une",
    "de": "der die das dem den des ein eine einem einen einer eines",
    "es": "el la los las un una uno",
    "pt": "o os as um uma",
    "it": "il lo la i gli le l' un uno una",
    "nl": "de het een",
    "el": "ο η το οι τα τον την τη ένας μια ένα",
    "ga": "an na",
}
# What fills a slot such as "someone's" in a run that has no gaps.
POSSESSIVES = {"en": ["my", "your", "his", "her", "its", "our", "their"]}


@cache
def _slots(code: str) -> re.Pattern[str]:
    bracketed = r"\[[^\]]+\]|<[^>]+>|\{[^}]+\}"
    if code not in PLACEHOLDERS:
        return re.compile(f"({bracketed})")
    word = rf"(?:{PLACEHOLDERS[code]})(?:['’]s|\.)?"
    return re.compile(rf"({bracketed}|\(?(?<![\w-]){word}(?:/{word})*(?![\w-])\)?)", re.IGNORECASE)


def _stretches(headword: str, language: Language) -> list[str]:
    """The headword cut so that fixed words and slots alternate, fixed words first."""
    stretches = _slots(language.base).split(headword)
    fixed = " ".join(stretches[::2]).split()
    # In "something else", the pronoun is a word of the expression.
    return stretches if len(fixed) > 1 else [headword]


def components_of(headwords: Sequence[str], language: Language) -> list[list[Component]]:
    cut = [_stretches(headword, language) for headword in headwords]
    fixed = [text.strip() for stretches in cut for text in stretches[::2] if text.strip()]
    analysed = iter(analyse_headwords(fixed, language) if fixed else ())
    result = []
    for stretches in cut:
        components = []
        for position, text in enumerate(stretches):
            if position % 2:
                components.append(Component(form=text, slot=True))
            elif text.strip():
                words = next(analysed)
                components += [Component(form=w.form, lemma=w.lemma, pos=w.upos) for w in words]
        result.append(components)
    return result


def key_of(entry: Entry, language: Language) -> str:
    words = [each.lemma or each.form for each in entry.components if not each.slot]
    return language.key(words or entry.headword.split())


def analyse(entries: Iterable[Entry], language: Language) -> None:
    """Give components and a key to the entries that have no key."""
    new = [entry for entry in entries if not entry.key]
    bare = [entry for entry in new if not any(each.lemma for each in entry.components)]
    analysed = components_of([entry.headword for entry in bare], language)
    for entry, components in zip(bare, analysed, strict=True):
        slots = {each.form for each in entry.components if each.slot}
        for component in components:
            component.slot |= component.form in slots
        entry.components = components
    for entry in new:
        entry.key = key_of(entry, language)


def follow_edit(before: Entry, entry: Entry, language: Language) -> None:
    """Bring components and key into line with an edited headword or edited components."""
    words = [(each.form, each.lemma, each.slot) for each in entry.components]
    if words == [(each.form, each.lemma, each.slot) for each in before.components]:
        if entry.headword == before.headword:
            return
        entry.components = _keeping_known(entry, language)
    if entry.key in (before.key, ""):
        entry.key = key_of(entry, language)
    # The expression that was judged goes on meaning this entry.
    if entry.admissions and before.key not in (entry.key, *entry.aliases):
        entry.aliases.append(before.key)


def _keeping_known(entry: Entry, language: Language) -> list[Component]:
    """The headword's components, with what was already known of those that stay."""
    known = {language.fold(w): old for old in entry.components for w in (old.lemma, old.form) if w}
    components = components_of([entry.headword], language)[0]
    for new in components:
        if old := known.get(language.fold(new.form)) or known.get(language.fold(new.lemma)):
            new.lemma, new.pos, new.slot, new.inflects = old.lemma, old.pos, old.slot, old.inflects
    return components


def bare_key(key: str, language: Language) -> str:
    """A key without its articles, unless a single word would be left."""
    articles = articles_of(language)
    words = [word for word in key.split() if word not in articles]
    return " ".join(words) if len(words) > 1 else key


@cache
def articles_of(language: Language) -> frozenset[str]:
    return frozenset(ARTICLES.get(language.base, "").split())


def own_keys(entry: Entry) -> set[str]:
    return {entry.key, *entry.aliases}


def near_keys(entry: Entry, language: Language) -> set[str]:
    """Other keys that surely mean the entry: another lemmatiser's, with a possessive in its
    slot, or without articles. "In the front" is not surely "in front": two content words must stay.
    """
    choices: list[Iterable[str]] = []
    for each in entry.components:
        if not each.slot:
            choices.append(dict.fromkeys([each.lemma or each.form, each.form]))
        elif each.form.endswith(("'s", "’s")):
            choices.append(["", *POSSESSIVES.get(language.base, ())])
    spellings = islice(product(*choices), MAX_SPELLINGS)
    keys = {language.key(filter(None, words)) for words in spellings} | {entry.key}
    for key in list(keys):
        bare = bare_key(key, language)
        if bare != key and sum(word not in language.stop_words for word in bare.split()) > 1:
            keys.add(bare)
    return keys - own_keys(entry) - {""}

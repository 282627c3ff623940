"""The words by which an entry is found. Case and accents do not count."""

import regex

from acquisition.languages import Language
from lexicon.entries.alphabet import without_accents
from lexicon.entries.shape import Entry

# With the sort key, this has to fit in a Postgres index row of 2,704 bytes.
MAX_WORDS_BYTES = 1_800
MAX_QUERY_WORDS = 12

_WORD = regex.compile(r"[\w\p{So}]+")


def words_in(text: str, language: Language) -> list[str]:
    return _WORD.findall(without_accents(language.fold(text)).casefold())


def searchable_words(entry: Entry, language: Language) -> str:
    """Each word after a space, so that " word" finds the words that begin with it."""
    texts = [
        entry.headword,
        entry.key,
        *entry.aliases,
        *(variant.form for variant in entry.variants),
        *(each.text for sense in entry.senses for each in sense.translations),
    ]
    words = " " + " ".join(dict.fromkeys(words_in(" ".join(texts), language)))
    return words.encode()[:MAX_WORDS_BYTES].decode(errors="ignore")


def search_patterns(query: str, language: Language) -> list[str]:
    """What `searchable_words` must contain. In a script without spaces, anywhere."""
    words = words_in(query, language)[:MAX_QUERY_WORDS]
    return [f" {word}" if language.spaced else word for word in words]

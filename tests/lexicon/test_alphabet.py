"""Alphabetical order, against the ICU collation that Chromium carries."""

import random

import pytest

from acquisition.languages import get_language
from lexicon.entries.alphabet import ALPHABETS, initial, sort_key

LATIN = "abcdefghijklmnopqrstuvwxyz"
LETTERS = {
    "en": LATIN + "é-'",
    "fr": LATIN + "éèàçô'",
    "de": LATIN + "äöüß",
    "pt": LATIN + "ãáçêõ",
    "ga": LATIN + "áéíóú",
    "el": "αβγδεζηθικλμνξοπρστυφχψωάέήίόύώ",
    "ru": "абвгдеёжзийклмнопрстуфхцчшщыьэюя",
    "uk": "абвгґдеєжзиіїйклмнопрстуфхцчшщьюя",
    "ar": "ابتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "he": "אבגדהוזחטיכלמנסעפצקרשת",
}
TAILORED = ["cs", "da", "es", "et", "fi", "hr", "hu", "lt", "nb", "pl", "ro", "sk", "sl"]
TAILORED += ["sv", "tr", "vi"]


def in_order(words, code):
    return sorted(words, key=lambda word: sort_key(word, get_language(code)))


@pytest.fixture(scope="module")
def icu_order(chromium):
    with chromium.new_page() as page:
        script = """([words, code]) => {
            const {compare} = new Intl.Collator(code, {sensitivity: "base"});
            return words.slice(1).filter((word, n) => compare(words[n], word) > 0);
        }"""
        yield lambda words, code: page.evaluate(script, [words, code])


@pytest.mark.parametrize("code", [*LETTERS, *TAILORED])
def test_no_word_is_out_of_place_for_icu(icu_order, code):
    special = ALPHABETS.get(code, "").replace(";", " ").replace("=", " ").split()
    letters = [*LETTERS.get(code, LATIN), *special, " "]
    seeded = random.Random(1)
    words = ["".join(seeded.choices(letters, k=seeded.randint(1, 3))) for _ in range(1500)]
    assert icu_order(in_order(words, code), code) == []


def test_accents_and_then_case_break_ties():
    words = ["cote", "Cote", "coté", "côte", "cote d", "cotes"]
    assert in_order(reversed(words), "fr") == words


def test_initials():
    assert [initial(w, get_language("cs")) for w in ("Chata", "čaj", "ústa", "1. máj")] == [
        *("ch", "č", "u", "#")
    ]

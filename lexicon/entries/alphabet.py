"""Alphabetical order, language by language, as bytes that any database sorts alike.

Words are compared letter by letter; accents only break ties, and then case. A language's own
letters ("å" in Swedish, "ch" in Czech) take their place in its alphabet.
"""

import re
import unicodedata
from functools import cache

from acquisition.languages import Language

MAX_KEY_BYTES = 600

# Each group is a letter and those that follow it, as in CLDR. "=" joins spellings of one letter.
_NORDIC = "y=ü; z æ=ä ø=ö å=aa"
_CROATIAN = "c č ć; d dž đ; l lj; n nj; s š; z ž"
ALPHABETS = {
    "az": "c ç; g ğ; h x ı; k q; o ö; s ş; u ü; e ə",
    "bs": _CROATIAN,
    "cs": "c č; h ch; r ř; s š; z ž",
    "cy": "c ch; d dd; f ff; g ng; l ll; p ph; r rh; t th",
    "da": _NORDIC,
    "eo": "c ĉ; g ĝ; h ĥ; j ĵ; s ŝ; u ŭ",
    "es": "n ñ",
    "et": "s š z ž; w õ ä ö ü",
    "fa": "ب پ; ج چ; ز ژ; ق ک=ك گ; ن و ه ی=ي",
    "fi": "y=ü; z å ä=æ ö=ø",
    "gl": "n ñ",
    "hr": _CROATIAN,
    "hu": "c cs; d dz dzs; g gy; l ly; n ny; o ö=ő; s sz; t ty; u ü=ű; z zs",
    "is": "a á; d ð; e é; i í; o ó; u ú; y ý; z þ æ=ä ö=ø å",
    "lt": "c č; i=y; s š; z ž",
    "lv": "a ā; c č; e ē; g ģ; i y ī; k ķ; l ļ; n ņ; s š; u ū; z ž",
    "nb": _NORDIC,
    "nn": _NORDIC,
    "no": _NORDIC,
    "pl": "a ą; c ć; e ę; l ł; n ń; o ó; s ś; z ź ż",
    "ro": "a ă â; i î; s ș=ş; t ț=ţ",
    "sk": "a ä; c č; h ch; o ô; r ř; s š; z ž",
    "sl": "c č ć; d đ; s š; z ž",
    "sq": "c ç; d dh; e ë; g gj; l ll; n nj; r rr; s sh; t th; x xh; z zh",
    "sv": "y=ü; z å ä=æ ö=ø",
    "tr": "c ç; g ğ; h ı; o ö; s ş; u ü",
    "uk": "г ґ; е є; и і ї й",
    "vi": "a ă â; d đ; e ê; o ô ơ; u ư",
}
# In every language: letters whose code points are out of place, and those with no decomposition.
_COMMON = "г ґ; д ђ; е є; з ѕ; и і й ј; л љ; н њ; т ћ; у ў; ч џ; o=ø; l=ł; d=đ=ð; σ=ς; i ı"
_EXPANSIONS = str.maketrans({"ß": "ss", "æ": "ae", "œ": "oe"})
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670]")
_PUNCTUATION = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"


def without_accents(text: str) -> str:
    return text if text.isascii() else _MARKS.sub("", unicodedata.normalize("NFD", text))


def sort_key(text: str, language: Language) -> bytes:
    folded = unicodedata.normalize("NFD", language.fold(text))
    letters, weights = _alphabet(language.base)
    primary = b"".join([weights.get(each) or _weight(each) for each in letters.findall(folded)])
    # Each accent weighs more than any plain letter's absence of one; lower case comes first.
    accents = re.sub("[^\u0300-\u036f]", "\x01", folded)
    return b"\0\0".join([primary, accents.encode(), text.swapcase().encode()])[:MAX_KEY_BYTES]


def initial(text: str, language: Language) -> str:
    """The letter under which a dictionary lists the text."""
    letters, weights = _alphabet(language.base)
    first = next(iter(letters.findall(unicodedata.normalize("NFD", language.fold(text)))), "")
    if not first[:1].isalpha():
        return "#"
    same = (letter for letter, weight in weights.items() if weight == weights.get(first))
    return unicodedata.normalize("NFC", next(same, first))


@cache
def _weight(character: str) -> bytes:
    if _MARKS.match(character):
        return b""
    if len(expanded := character.translate(_EXPANSIONS)) > 1:
        return b"".join(map(_weight, expanded))
    if character in _PUNCTUATION:
        return bytes([1, 1 + _PUNCTUATION.index(character)])
    point = ord(character)
    if 0x30A1 <= point <= 0x30F6:
        point -= 0x60  # katakana sort with hiragana
    return b"\2" + point.to_bytes(3, "big") + b"\1"


@cache
def _alphabet(code: str) -> tuple[re.Pattern[str], dict[str, bytes]]:
    """What counts as one letter in decomposed text, and the weights of the special letters."""
    weights: dict[str, bytes] = {}
    groups = f"{_COMMON}; {ALPHABETS.get(code, '')}".split(";")
    for group in filter(str.strip, groups):
        anchor = _weight(group.strip()[0])[:-1]
        for place, spellings in enumerate(group.split(), 1):
            for spelling in spellings.split("="):
                weights[unicodedata.normalize("NFD", spelling)] = anchor + bytes([place])
    if code == "hu":  # cs + cs is written "ccs"
        weights |= {d[0] + d: w * 2 for d, w in weights.items() if len(d) > 1 and d.isascii()}
    longest_first = sorted((each for each in weights if len(each) > 1), key=len, reverse=True)
    return re.compile("|".join([*longest_first, "."]), re.DOTALL), weights

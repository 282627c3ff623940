"""Headwords with their translations, as machine translation systems take them."""

from collections import Counter
from collections.abc import Iterator

from acquisition.analysis.tokeniser import Tokeniser
from acquisition.languages import Language, get_language
from lexicon.entries.reading import other_forms
from lexicon.entries.shape import Entry
from lexicon.formats.writing import Lexicon
from workspace.tables import write_table

# What Moses's own tokenizer puts in place of the characters that its formats reserve.
MOSES_ESCAPES = str.maketrans(
    {"&": "&amp;", "|": "&#124;", "<": "&lt;", ">": "&gt;", "'": "&apos;", '"': "&quot;"}
    | {"[": "&#91;", "]": "&#93;"}
)


def write_glossary(lexicon: Lexicon) -> Iterator[bytes]:
    """A row for each pair. The language column is there only if there are several."""
    languages = _languages(lexicon)
    width = 3 if len(languages) > 1 else 2
    header = [lexicon.language, *(languages if len(languages) == 1 else ["term", "language"])]
    rows = (
        [entry.headword, text, language][:width]
        for entry in lexicon.entries()
        for language, text in _translations(entry, lexicon)
    )
    return write_table(header[:width], rows, "tsv", bom=False)


def write_phrase_table(lexicon: Lexicon) -> Iterator[str]:
    """Moses has one target language, so this takes the one with the most translations."""
    for target in _languages(lexicon)[:1]:
        ours, theirs = (Tokeniser(_profile(code)) for code in (lexicon.language, target))
        for entry in lexicon.entries():
            texts = [text for code, text in _translations(entry, lexicon) if code == target]
            # A phrase has no gaps, so a headword with a slot in it is left out.
            whole = [] if any(each.slot for each in entry.components) else [entry.headword]
            forms = [form for form in (*whole, *other_forms(entry)) if "…" not in form]
            for form in dict.fromkeys(_tokenised(ours, form) for form in forms if texts):
                for text in texts:
                    yield f"{form} ||| {_tokenised(theirs, text)} ||| 1 1 1 1\n"


def _translations(entry: Entry, lexicon: Lexicon) -> list[tuple[str, str]]:
    terms = (term for sense in entry.senses for term in sense.translations)
    wanted = (t for t in terms if t.status != "deprecated" and t.language != lexicon.language)
    return list(dict.fromkeys((term.language, term.text) for term in wanted))


def _languages(lexicon: Lexicon) -> list[str]:
    pairs = (pair for entry in lexicon.entries() for pair in _translations(entry, lexicon))
    return [code for code, _ in Counter(code for code, _ in pairs).most_common()]


def _profile(code: str) -> Language:
    return get_language(code.partition("-")[0])


def _tokenised(tokeniser: Tokeniser, text: str) -> str:
    sentences = tokeniser.sentences(" ".join(text.split()))
    return " ".join(piece.word for each in sentences for piece in each).translate(MOSES_ESCAPES)

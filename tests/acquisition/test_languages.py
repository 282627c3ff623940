import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquisition.languages import get_language, language_choices
from workspace.errors import InputError


@pytest.mark.parametrize(
    ("code", "spellings", "key"),
    [
        ("el", ["ΟΔΟΣ", "οδος", "οδοσ"], "οδος"),
        ("tr", ["ISPARTA", "Isparta"], "ısparta"),
        ("tr", ["İZMİR", "I\u0307zmir"], "izmir"),
        ("fr", ["L’Été", "l'e\u0301te\u0301"], "l'été"),
    ],
)
def test_spellings_of_one_word_have_one_key(code, spellings, key):
    assert {get_language(code).fold(spelling) for spelling in spellings} == {key}


@given(st.sampled_from(["en", "tr", "el"]), st.text("aAIİıiΣσςΟ ß’ﬀe\u0301\u0307-中"))
def test_columns_fold_like_strings_and_folding_twice_changes_nothing(code, text):
    language = get_language(code)
    folded = language.fold(text)
    assert pl.select(language.fold_column(pl.lit(text))).item() == folded == language.fold(folded)


@pytest.mark.parametrize(
    ("code", "words", "shown"),
    [
        ("zh", "自然 语言 New York", "自然语言New York"),
        ("fr", "salle d' attente", "salle d'attente"),
        ("en", "do n't ( you ) , well - known", "don't (you), well-known"),
    ],
)
def test_words_are_joined_as_the_language_writes_them(code, words, shown):
    assert get_language(code).join(words.split()) == shown


def test_any_code_has_a_profile():
    assert all(get_language(code).name == name for code, name in language_choices())
    assert (get_language("PT_br").code, get_language("pt-BR").name) == ("pt-BR", "Portuguese")
    assert [get_language(code).direction for code in ("ar", "az-Arab", "qaa")] == [
        "rtl",
        "rtl",
        "ltr",
    ]
    with pytest.raises(InputError, match="not a language code"):
        get_language("no such language")

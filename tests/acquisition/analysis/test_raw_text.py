import polars as pl
import pytest
from HanTa.HanoverTagger import HanoverTagger
from hypothesis import given
from hypothesis import strategies as st

from acquisition.analysis import load_analyser
from acquisition.analysis.casing import Spellings
from acquisition.analysis.headwords import analyse_headwords
from acquisition.analysis.tokeniser import Tokeniser, text_of
from acquisition.languages import get_language
from tests.documents import read, sentences
from workspace.errors import InputError


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        (
            "en",
            "Mr. J. Doe didn’t pay $3.50. He left!",
            "Mr. J. Doe did n’t pay $ 3.50 . / He left !",
        ),
        (
            "en",
            '"Why?" she asked (e.g. in the U.S.).',
            '" Why ? " she asked ( e.g. in the U.S. ) .',
        ),
        ("en", "Figs, nuts, etc. The end--truly.", "Figs , nuts , etc. / The end -- truly ."),
        (
            "en",
            "@ann see https://a.example/b?c=1, ok :-)",
            "@ann see https://a.example/b?c=1 , ok :-)",
        ),
        ("ga", "D'ith sé #BígíAnn #gaeilge 👩‍🔬", "D' ith sé Bígí Ann #gaeilge 👩‍🔬"),
        (
            "fr",
            "Qu’a-t-il dit au chef d'aujourd'hui ?",
            "Qu’ a -t-il dit à le chef d' aujourd'hui ?",
        ),
        ("fr", "« Oui ! » Elle part.", "« Oui ! » / Elle part ."),
        ("de", "Am 3. Mai kam z.B. Dr. Roth. Gut.", "Am 3. Mai kam z.B. Dr. Roth . / Gut ."),
        ("ar", "هل جاء؟ نعم، جاء.", "هل جاء ؟ / نعم ، جاء ."),
        ("hi", "वह आया। मैं गया।", "वह आया । / मैं गया ।"),
        ("zh", "我 喜欢 猫 。 你 呢 ？", "我 喜欢 猫 。 / 你 呢 ？"),
    ],
)
def test_sentences_and_words(code, text, expected):
    found = Tokeniser(get_language(code)).sentences(text)
    assert " / ".join(" ".join(piece.word for piece in sentence) for sentence in found) == expected


@given(
    st.sampled_from(["en", "fr", "pt", "ga", "tr"]),
    st.lists(st.sampled_from([*"aİ1.!'\"-_#@:) ", " ", "du", "do", "n't", "l'", "Ab", "😀"])),
)
def test_the_text_can_be_put_together_again(code, parts):
    found = list(Tokeniser(get_language(code)).sentences("".join(parts)))
    assert " ".join(map(text_of, found)) == " ".join("".join(parts).split())
    assert all(piece.word for sentence in found for piece in sentence)


@pytest.mark.parametrize(
    ("code", "text", "lemmas", "tags"),
    [
        (
            "en",
            "The mice have eaten older species.",
            "the mouse have eat old species .",
            "DET NOUN AUX VERB ADJ NOUN PUNCT",
        ),
        (
            "de",
            "Die kleinen Häuser brannten.",
            "der klein Haus brennen .",
            "DET ADJ NOUN VERB PUNCT",
        ),
        (
            "nl",
            "De kleine huizen zijn verkocht.",
            "de klein huis zijn verkopen .",
            "DET ADJ NOUN AUX VERB PUNCT",
        ),
    ],
)
def test_three_languages_are_tagged_out_of_the_box(tmp_path, code, text, lemmas, tags):
    words, _ = read(tmp_path / "t", text, language=code)
    assert (sentences(words, "lemma"), sentences(words, "upos")) == ([lemmas], [tags])


def test_our_search_finds_the_tags_that_hanta_finds():
    words = [
        "Many",
        "old",
        "birds",
        "fly",
        "south",
        "when",
        "the",
        "cold",
        "winds",
        "begin",
        "to",
        "blow",
        ".",
    ]
    expected = HanoverTagger("morphmodel_en.pgz").tag_sent(words, taglevel=0)
    assert load_analyser(None, get_language("en")).annotate([words])["xpos"] == expected


def test_other_languages_get_lemmas_and_irish_loses_its_mutations(tmp_path):
    words, _ = read(tmp_path / "t", "bhfear dteach tsiopa n-ainm nAthair hata chun", language="ga")
    assert sentences(words, "lemma")[0].lower() == "fear teach siopa ainm athair hata chun"
    assert "upos" not in words.columns


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("x the/" * 35 + "The x/" * 10 + "X THE X/" * 5, {"the"}),
        ("x us/" * 60 + "x US/" * 40, {"us", "US"}),
        ("x us/" * 80 + "x US/" * 20, {"us", "US"}),
        ("NaCl x/", {"NaCl"}),
        ("Bill x/" + "x Bill/" * 3, {"Bill"}),
    ],
    ids=range(5),
)
def test_case_normalisation(text, normal):
    rows = [(word, n) for n, line in enumerate(text.split("/")) for word in line.split()]
    block = pl.DataFrame(rows, schema=["word", "sentence"], orient="row")
    spellings = Spellings(get_language("en"))
    spellings.count(block)
    assert set(spellings.normalise(block)) - {"x", "X"} == normal


def test_lemmas_keep_the_capitals_that_matter(tmp_path):
    words, _ = read(tmp_path / "t", "Crystals of NaCl reach the US. Crystals help us.")
    assert sentences(words, "lemma") == ["crystal of NaCl reach the US .", "crystal help we ."]


ENGLISH = "The results of this study show that the method works well in practice."
FRENCH = "Les résultats de cette étude montrent que la méthode fonctionne dans la pratique."
RUSSIAN = "Результаты этого исследования показывают, что метод хорошо работает на практике."


def test_passages_in_another_language_are_left_out_and_reported(tmp_path):
    technical = "Purified monoclonal antibodies inhibit interleukin transcription in vitro."
    words, report = read(
        tmp_path / "t", f"{ENGLISH} {FRENCH}\n\n{RUSSIAN}\n\n{technical}", language="en"
    )
    assert [sentence.split()[0] for sentence in sentences(words)] == ["The", "Purified"]
    assert report.other_languages == {"French": 1, "Russian": 1}
    words, _ = read(tmp_path / "t", language="en", keep_other_languages=True)
    assert len(sentences(words)) == 4


def test_the_language_is_recognised_unless_it_is_given(tmp_path):
    assert read(tmp_path / "t", FRENCH)[1].language == "fr"
    with pytest.raises(InputError, match="this text is French, not English"):
        read(tmp_path / "t", language="en")


def test_chinese_must_be_segmented(tmp_path):
    words, _ = read(tmp_path / "t", "自然 语言 处理 很 有趣 。", language="zh")
    assert (words.height, words["space_after"].any()) == (6, False)
    with pytest.raises(InputError, match="segment it first"):
        read(tmp_path / "t", "自然语言处理很有趣。", language="zh")


def test_headwords_get_the_lemmas_of_running_text():
    analysed = analyse_headwords(["Human Rights", "", "kicked the bucket"], get_language("en"))
    keys = [get_language("en").key(word.lemma for word in words) for words in analysed]
    assert keys == ["human right", "", "kick the bucket"]

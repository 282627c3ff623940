"""Presets on real treebanks, and on corpora with fewer layers or other labels."""

import polars as pl
import pytest

from acquisition.corpus.build import build_index
from acquisition.patterns.notations import parse_patterns
from acquisition.presets import PRESETS, likely_language, scaled_min_freq
from acquisition.readers import ReadOptions, read_corpus
from tests.corpora import column, index_of, run
from tests.support import shared
from workspace.errors import InputError

TREEBANKS = {
    "en": "ud-english-ewt",
    "fr": "ud-french-sequoia",
    "pt": "ud-portuguese-bosque",
    "el": "ud-greek-gdt",
    "ga": "ud-irish-idt",
}
LAYERS = {"parsed": None, "tagged": {"word", "lemma", "upos"}, "bare": {"word", "lemma"}}


@pytest.fixture(scope="module")
def treebank(tmp_path_factory):
    made = {}

    def open_treebank(language, layers="parsed"):
        if (language, layers) not in made:
            files = sorted(shared(f"data/{TREEBANKS[language]}").glob("*.conllu*"))
            blocks = read_corpus(files, ReadOptions())
            made[language, layers] = build_index(
                blocks, tmp_path_factory.mktemp(language), columns=LAYERS[layers]
            )
        return made[language, layers]

    return open_treebank


def test_every_pattern_parses():
    assert all(parse_patterns(text) for preset in PRESETS.values() for text in preset.patterns())
    assert [scaled_min_freq(n) for n in (500, 20_000, 250_000, 10**6, 10**8)] == [1, 2, 3, 5, 14]


@pytest.mark.parametrize(
    ("language", "layers", "preset", "form"),
    [
        ("en", "parsed", "noun-terms", "customer service"),
        ("en", "parsed", "compounds", "credit card"),
        ("en", "parsed", "names", "United States"),
        ("en", "parsed", "phrasal-verbs", "pick up"),
        ("en", "tagged", "phrasal-verbs", "pick up"),
        ("en", "parsed", "prepositional-verbs", "deal with"),
        ("en", "parsed", "verb-object", "pay attention"),
        ("en", "tagged", "light-verbs", "take care"),
        ("en", "parsed", "adverbials", "at least"),
        ("en", "parsed", "prepositional-phrases", "for example"),
        ("en", "parsed", "fixed", "as well as"),
        ("en", "bare", "ngrams", "New York"),
        ("en", "bare", "localmaxs", "Bin Laden"),
        ("fr", "parsed", "noun-terms", "effets indésirables"),
        ("fr", "tagged", "nominal", "acide zolédronique"),
        ("pt", "parsed", "noun-terms", "ponto de vista"),
        ("pt", "tagged", "complex-predicates", "fazer parte de"),
        ("el", "parsed", "nominal", "κράτη μέλη"),
        ("ga", "parsed", "complex-predicates", "cuir i iúl"),
    ],
)
def test_a_known_expression_ranks_high(treebank, language, layers, preset, form):
    corpus = treebank(language, layers)
    assert likely_language(corpus).code == language
    top = run(corpus, preset=preset).head(40)
    assert form in [*top["form"], *top["expression"]]


def test_a_preset_says_which_layer_it_lacks(treebank):
    with pytest.raises(InputError, match="has no universal part-of-speech tags"):
        run(treebank("en", "bare"), preset="noun-terms")


@pytest.mark.parametrize(
    "labels",
    [("obj", "nsubj:pass", "acl:relcl", "compound:prt"), ("dobj", "nsubjpass", "relcl", "prt")],
)
def test_verb_presets_take_both_sets_of_labels_and_any_word_order(tmp_path, labels):
    obj, passive, relative, particle = labels
    sentences = [
        f"make/make/VERB/0/root a/a/DET/3/det decision/decision/NOUN/1/{obj}",
        f"decisions/decision/NOUN/3/{passive} were/be/AUX/3/aux made/make/VERB/0/root",
        f"decision/decision/NOUN/0/root we/we/PRON/3/nsubj made/make/VERB/1/{relative}",
        f"man/man/NOUN/0/root who/who/PRON/3/nsubj left/leave/VERB/1/{relative}",
        f"give/give/VERB/0/root it/it/PRON/1/{obj} up/up/ADP/1/{particle}",
    ]
    corpus = index_of(tmp_path, sentences, language="en")
    assert column(run(corpus, preset="verb-object")) == {"make decision": 3}
    assert column(run(corpus, preset="light-verbs")) == {"make decision": 3}
    assert column(run(corpus, preset="phrasal-verbs")) == {"give up": 1}


def test_terms_of_a_compounding_language_include_one_word_compounds(tmp_path):
    nouns = ["Arbeit", "Markt", "Arbeitsmarkt", "Maschine", "Waschmaschine", "Regierung"]
    sentences = [*(f"{noun}/NOUN" for noun in nouns), "waschen/VERB", "freier/frei/ADJ Markt/NOUN"]
    frame = run(index_of(tmp_path, sentences, language="de"), preset="noun-terms")
    assert set(frame["form"]) == {"Arbeitsmarkt", "Waschmaschine", "freier Markt"}
    assert frame.select(pl.col("c_value").min()).item() > 0

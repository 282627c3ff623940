import random

import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import Ridge

from acquisition.languages import get_language
from annotation.learning import encoder as encoding
from annotation.learning.encoder import SUGGESTED_ENCODER, unit
from annotation.learning.interface import File, Materials, Subject
from annotation.learning.meaning import composition
from annotation.learning.meaning.classifier import splits
from annotation.learning.meaning.composition import compositionality, cosine
from annotation.learning.meaning.compositionality import study, suggest
from annotation.learning.meaning.examples import read_examples
from annotation.learning.meaning.paraphrases import paraphrases
from phrasewright.cli import main
from tests.learning_samples import encoder, index_of, probe_rows, relation_rows, tagged
from workspace.errors import InputError
from workspace.progress import unreported

ENGLISH = get_language("en")


def test_add_gives_the_cosines_worked_out_by_hand():
    x, u, v = np.array([[1.0, 1, 1], [0, 0, 1], [0, 0, 0]]), np.eye(3)[[0] * 3], np.eye(3)[[1] * 3]
    assert compositionality("add", x, u, v) == pytest.approx(
        [0.8165, 0, np.nan], abs=1e-4, nan_ok=True
    )
    assert cosine(x, u)[0] == pytest.approx(0.5774, abs=1e-4)


def test_full_add_is_ridge_regression_on_what_add_misses():
    pairs, x = np.hsplit(np.random.default_rng(0).normal(size=(50, 12)), [8])
    added = (pairs[:, :4] + pairs[:, 4:]) / 2
    oracle = added + Ridge(fit_intercept=False).fit(pairs, x - added).predict(pairs)
    assert composition.TRAINED["fulladd"](pairs, x)(pairs) == pytest.approx(oracle)


@pytest.mark.parametrize("name", composition.TRAINED)
def test_trained_functions_learn_a_rule_but_cannot_memorise(name):
    u, v, noise = unit(np.random.default_rng(0).normal(size=(3, 400, 10)))
    x = unit(np.roll(u, 1, axis=1) - v)
    assert (
        compositionality(name, x, u, v).mean() > 0.95 > 0 > compositionality("add", x, u, v).mean()
    )
    assert abs(compositionality(name, noise[:40], u[:40], v[:40]).mean()) < 0.2
    with pytest.raises(InputError, match="at least 20"):
        compositionality(name, x[:5], u[:5], v[:5])


def test_corpus_vectors_single_out_the_planted_idiom(tmp_path):
    dice, texts = random.Random(0), []
    topics = {
        name: [f"{name}{letter}" for letter in "abcdefghijkl"] for name in ("pet", "food", "sky")
    }
    uses = {"hot dog": "food", "big dog": "pet", "big cat": "pet", "hot": "sky", "big": "pet"}
    for phrase, topic, times in [
        *((*each, 60) for each in uses.items()),
        ("dog", "pet", 99),
        ("cat", "pet", 99),
        ("pie", "food", 99),
        ("old dog", "pet", 19),
    ]:
        for _ in range(times):
            around = [f"{word}/X" for word in dice.choices(topics[topic], k=6)]
            texts.append(
                " ".join([*around[:3], *(f"{w}/NOUN" for w in phrase.split()), *around[3:]])
            )
    corpus = index_of(map(tagged, texts), tmp_path)
    candidates = pl.DataFrame(
        {"expression": ["hot dog", "Big Dog", "big cat", "old dog", "big dog"]}
    )
    _, columns = study(Materials(ENGLISH, candidates, corpus), tmp_path, unreported)
    idiom, plain, _, rare, again = columns["compositionality"]
    assert idiom < 0.3 < 0.6 < plain == again and rare is None
    assert columns["compositionality_2"][0] < 0.3 < columns["compositionality_2"][1]
    found = suggest(tmp_path, Subject("big dog", ENGLISH, corpus))
    assert next(each.text for each in found if each.kind == "similar") == "big cat"
    head = next(each for each in found if (each.kind, each.text) == ("substitute", "dog"))
    assert (head.score, head.note) == (0.5, "big cat (60)")


def test_paraphrases_are_counted_without_determiners_and_borrowed_when_there_are_none(tmp_path):
    texts = [
        "oil/NOUN made/make/VERB from/ADP olives/olive/NOUN",
        "Oils/oil/NOUN made/make/VERB from/ADP the/DET olives/olive/NOUN",
        "oil/NOUN of/ADP olive/NOUN",
        "oil/NOUN and/CCONJ olive/NOUN",
        "oil/NOUN ,/PUNCT for/ADP olive/NOUN",
        "oil/NOUN for/ADP",
        "olive/NOUN walnut/NOUN",
    ]
    keys = index_of(map(tagged, texts), tmp_path).keys()
    found = paraphrases(keys, "olive oil", [])
    assert [(each.text, each.count) for each in found] == [
        ("oil made from olives", 2),
        ("oil of olive", 1),
    ]
    assert found[0].examples == [{"text": "oil made from olives", "spans": [[0, 20]]}]
    best = paraphrases(keys, "walnut oil", [("olive oil", 0.9)])[0]
    assert (best.text, best.inferred, round(best.score, 2)) == ("oil made from walnut", True, 0.67)


def test_lexical_folds_share_no_word():
    dice = random.Random(0)
    firsts, lasts = (np.array(dice.choices("abcdefghijkl", k=200)) for _ in range(2))
    folds = list(splits(firsts, lasts))
    assert len(folds) == 3
    for train, test in folds:
        assert not {*firsts[train], *lasts[train]} & {*firsts[test], *lasts[test]}


@pytest.mark.parametrize(
    "text",
    [
        "Sentence;Target;Label\nHe Kicked the bucket.;kicked the bucket;yes\n",
        "sentence,label\nHe [[Kicked]] [[the bucket]].,yes\nUnlabelled [[so far]],\n",
        '{"sentence": "He Kicked the bucket .", "start": 1, "end": 3, "label": "yes"}\n',
    ],
)
def test_a_target_is_named_marked_or_numbered(tmp_path, text):
    (path := tmp_path / "e").write_text(text)
    assert read_examples(File(path, "e"), ENGLISH) == [
        (["He", "Kicked", "the", "bucket", "."], [1, 2, 3], "", "yes")
    ]


def test_a_target_that_is_not_there_names_its_line(tmp_path):
    (path := tmp_path / "e").write_text("sentence,target,label\nA b,b,x\nA b,c,x\n")
    with pytest.raises(InputError, match="e, line 3: “c” is not in the sentence"):
        read_examples(File(path, "e"), ENGLISH)


def test_the_encoder_ignores_batching_and_reads_long_sentences():
    model = encoder()
    alone, together = (
        model.texts(["olive oil"]),
        model.texts(["a b", "olive oil", "", "cooking fat"]),
    )
    assert together[1] == pytest.approx(alone[0], abs=1e-5)
    assert not together[2].any() and together[1] @ together[3] > together[1] @ together[0]
    ((_, vectors),) = model.words([["word"] * 700])
    assert vectors.shape == (700, model.size)


def test_an_encoder_that_is_no_name_or_holds_no_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="neither a folder nor"):
        encoding.load_encoder("not a name")
    for name in ("model.onnx", "tokenizer.json"):
        with pytest.raises(InputError, match=f"has no .*{name}"):
            encoding.load_encoder(str(tmp_path))
        (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match="not a text encoder"):
        encoding.load_encoder(str(tmp_path))


@pytest.fixture
def command(tmp_path, monkeypatch):
    encoder()
    monkeypatch.chdir(tmp_path)

    def run(line, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        main([*line.split(), "--encoder", SUGGESTED_ENCODER, "-o", "out.tsv"])
        return pl.read_csv("out.tsv", separator="\t")

    return run


def test_the_encoder_scores_an_idiom_below_a_plain_compound(command):
    table = command("meaning c --composition paraphrase", c="red tape\nsecurity guidelines\n")
    assert table["compositionality"][0] < table["compositionality"][1]


def test_relations_carry_over_to_new_words(command):
    table = command("relations e --apply c", e=relation_rows(), c="copper pot\nautumn fair\n")
    assert table["suggestion"].gather_every(2).to_list() == ["material", "time"]


def test_a_probe_reads_the_context_and_reports_its_baseline(command, capfd):
    asked = "sentence\nI [[robbed the bank]] of its cash\nDucks [[climbed the bank]] of a stream\n"
    table = command("probe e --apply q", e=probe_rows(), q=asked)
    assert table["suggestion"].to_list() == ["money", "river"]
    assert "always the commonest label: 0.500" in capfd.readouterr().err


def test_by_default_compounds_are_reworded_and_others_join_their_scale(command):
    listed = "red tape\nsecurity guidelines\nolive oil\n"
    alone = command("meaning c --language en --composition paraphrase", c=listed)
    mixed = command("meaning c --language en", c=f"{listed}give up\n")["compositionality"]
    added = command("meaning c --language en --composition add")["compositionality"]
    assert mixed[:3].to_list() == pytest.approx(alone["compositionality"].to_list(), abs=1e-3)
    standard = [(each[3] - each[:3].mean()) / each[:3].std() for each in (mixed, added)]
    assert standard[0] == pytest.approx(standard[1], rel=0.05)

from difflib import SequenceMatcher

import numpy as np
import polars as pl
import pytest

from acquisition.languages import get_language
from annotation.learning.keystrokes import cohesion
from annotation.learning.keystrokes.logs import read_log
from annotation.learning.keystrokes.pauses import replay, stretches
from phrasewright.cli import main
from tests.learning_samples import conllu, index_of, keystrokes, sentences, tagged
from tests.support import shared
from workspace.errors import InputError
from workspace.text import decode

ENGLISH = get_language("en")


def typed(keys):
    """One key each 100 ms: "<" is backspace, "^" shift, "@" a click, "_" a wait of six seconds."""
    names = {" ": "space", "<": "Backspace", "^": "Shift", "@": "click"}
    rows = [
        f"Ada\t{names.get(key, key)}\t{100 * n + 6000 * keys[:n].count('_')}"
        for n, key in enumerate(keys)
        if key != "_"
    ]
    return read_log(("typist\tkey\tpress\n" + "\n".join(rows)).encode(), "log.csv", ENGLISH)


def test_only_undisturbed_pauses_are_kept_and_the_rest_are_counted():
    log = typed("^We saw ^Rome, ate x<well and @slept _late. ^It rained")
    frame, discarded = stretches(log, ENGLISH, b"secret")
    assert frame.select("words", "pauses").rows() == [
        (["it", "rained"], [None, 200]),
        (["we", "saw", "rome"], [None, 200, 300]),
        (["well", "and"], [None, 200]),
    ]
    assert discarded == {"sentence": 2, "punctuation": 1, "interruption": 2, "length": 1}
    assert frame["typist"][0] != stretches(log, ENGLISH, b"other")[0]["typist"][0]


@pytest.mark.parametrize(
    "name", ["A1_2022RI1_%s_2", "A1_2023RI5_%s_3", "A2_2023RI4_%s_1", "A2_2023RI6_%s_3"]
)
def test_replaying_a_real_log_gives_the_writers_text(name):
    folder = shared("data/keystrokes-idfx")
    (recording,) = read_log((folder / f"{name % 'il'}.idfx.gz").read_bytes(), "log", ENGLISH)
    ours = "".join(each.text for each in replay(recording.events)).split()
    final = decode((folder / f"{name % 'ft'}.txt").read_bytes(), "text").split()
    assert SequenceMatcher(None, ours, final, autojunk=False).ratio() > 0.97


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("typist,key,press\nA,a,20\nB,a,5\nA,b,10\n", "line 4: time runs backwards"),
        ("typist,key,press\nA,a,soon\n", "line 2: “soon” is not a time"),
        ("typist,key\nA,a\n", "no column is called “press”"),
        ("<log></log>", "no keystrokes"),
        ("typist,key,press\nA,,10\nA,,20\n", "no keystrokes"),
    ],
)
def test_a_bad_log_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_log(text.encode(), "log", ENGLISH)


def test_predictability_interpolates_bigram_and_unigram(tmp_path):
    corpus = index_of(map(tagged, ["a/X b/X", "a/X c/X", "a/X b/X"]), tmp_path)
    found = cohesion.predictability(corpus, pl.Series(["a", "b", "new", "a"]))
    assert found[1:] == pytest.approx([0.75 * 2 / 3 + 0.25 * 3 / 10, 0.25 / 10, 4 / 10])


def test_cohesion_and_contrast_match_the_worked_example():
    z = cohesion.robust_z(np.log([450, 150, 180]), np.log([200, 250, 300, 400, 500]))
    assert z == pytest.approx([0.9506, -1.6251, -1.1977], abs=1e-4)

    def scored(typists):
        rows = [
            (n, who, w, w, each)
            for n, who in enumerate(typists)
            for w, each in zip("abc", z, strict=True)
        ]
        words = pl.DataFrame(rows, ["stretch", "typist", "word", "lemma", "z"], orient="row")
        return (
            cohesion.score(words, ["a b c", "c a"]).select(*cohesion.COLUMNS, "occurrences").rows()
        )

    assert scored("xyzxy") == [pytest.approx((1.4114, 2.3620, 5), abs=1e-4)]
    assert scored("xyzx") == [(None, None, 4)]
    assert scored("xyxyx") == [(None, None, 5)]


def test_cohesion_feeds_ranking_only_if_it_separates():
    scored = pl.DataFrame({"expression": list("abcdefghijkl"), "cohesion": np.arange(12.0)})
    clear = cohesion.separation(scored, {key: key > "f" for key in scored["expression"]})
    mixed = cohesion.separation(scored, {key: key in "acegik" for key in scored["expression"]})
    assert (clear["auc"], clear["separates"], mixed["separates"]) == (1, True, False)
    assert cohesion.separation(scored, {"a": True, "b": False}) is None


def test_the_command_finds_the_hurried_expression(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shop.conllu").write_text(conllu(sentences()))
    (tmp_path / "log.csv").write_text(keystrokes())
    (tmp_path / "c.txt").write_text("cedar oil\nwe sell\namber oil\n")
    (tmp_path / "e.txt").write_text("Cedar oil\n")
    main(
        [
            "pauses",
            "c.txt",
            "--logs",
            "log.csv",
            "--corpus",
            "shop.conllu",
            "--entries",
            "e.txt",
            "-o",
            "out.tsv",
        ]
    )
    fast, usual, untyped = pl.read_csv("out.tsv", separator="\t")["cohesion"]
    assert fast > 1.5 > abs(usual) and untyped is None
    assert "End: 27 pauses, median 100 ms." in capfd.readouterr().err

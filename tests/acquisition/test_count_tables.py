import gzip
import random
import zipfile
from collections import Counter

import polars as pl
import pytest

from acquisition.count_tables import reading
from acquisition.count_tables.reading import CountFiles
from acquisition.count_tables.scores import with_table_scores
from acquisition.count_tables.tables import look_up, store
from acquisition.languages import get_language
from workspace.errors import InputError

ENGLISH = get_language("en")
ASKED = pl.Series(["red", "tape", "red tape", "blue tape", "cut red tape"])


def files(folder, size=None, **contents):
    for name, text in contents.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return CountFiles([(folder / name, name) for name in contents], ENGLISH, size)


@pytest.mark.parametrize(
    "text",
    [
        "red\t60\nRed\t10\ntape\t30\nred tape\t5\nRED TAPE\t2\n",
        "\ufeffred\t70\r\n\r\ntape\t30\r\nred  tape\t7",
        "red\t1990\t60\t9\t3\nred\t1991\t10\t9\t3\ntape\t1990\t30\t1\t1\nred tape\t1990\t7\t1\t1\n",
        "red\t1990\t70\t3\nred_ADJ\t1990\t65\t3\n_NOUN_\t1990\t99\t3\ntape\t1990\t30\t1\n"
        "red tape\t1990\t3\t1\nred tape\t2001\t4\t1\nred tape_NOUN\t1990\t3\t1\n",
        "red\t1990,60,3\t1991,10,2\ntape\t1990,30,1\nred tape\t1,3,1\t2001,4,1\n_END_\t1,1,1\n",
        "red\t70\ntape\t30\nred tape\t7\nTotal\t107\n",
        "Counts of 2026\n\nFrequency;N-gram\n70;red\n30;tape\n7;red tape\n",
    ],
)
def test_every_layout_gives_the_same_counts(tmp_path, text):
    counts = files(tmp_path, counts=text)
    assert look_up(counts, ASKED).to_list() == [70, 30, 7, 0, None]
    assert counts.size == 100


def test_web_1t_folder_is_read_without_its_second_vocabulary(tmp_path):
    vocabulary = gzip.compress(b'"\t9\nred\t70\ntape\t30\n')
    with zipfile.ZipFile(tmp_path / "web.zip", "w") as archive:
        archive.writestr("1gms/vocab.gz", vocabulary)
        archive.writestr("1gms/vocab_cs.gz", vocabulary)
        archive.writestr("1gms/total", "1024908267229\n")
        archive.writestr("2gms/2gm.idx", "2gm-0000.gz\t! !\n")
        archive.writestr("2gms/2gm-0000.gz", gzip.compress(b"red tape\t7\n"))
    stored = store(CountFiles([(tmp_path / "web.zip", "web.zip")], ENGLISH), tmp_path / "kept")
    assert look_up(stored, ASKED).to_list() == [70, 30, 7, 0, None]
    assert (stored.size, stored.rows) == (1_024_908_267_229, 4)


@pytest.mark.parametrize(
    "totals", [" \t1505,300,2,1\t1507,200,4,1\t", "1505\t300\t2\t1\n1507\t200\t4\t1"]
)
def test_size_is_stated_or_comes_from_google_totals(tmp_path, totals):
    contents = {"grams": "a\t5\na a\t1\n", "totalcounts-1.txt": totals}
    for stated, expected in [(None, 500), (900, 900)]:
        counts = files(tmp_path, stated, **contents)
        list(counts.blocks())
        assert counts.size == expected


def test_streaming_in_small_blocks_agrees_with_a_counter(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "BLOCK_BYTES", 301)
    draw = random.Random(1)
    rows = [
        (
            " ".join(draw.choices(["é", "b", "B", "cd"], k=draw.randint(1, 3))),
            draw.randint(1, 10**11),
        )
        for _ in range(500)
    ]
    expected = Counter()
    for ngram, count in rows:
        expected[ngram.lower()] += count
    counts = files(tmp_path, grams="".join(f"{n}\t1999\t{c}\t1\n" for n, c in rows))
    assert look_up(counts, pl.Series(list(expected))).to_list() == list(expected.values())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\t1990\t5\t1\n\na b\t1990\tmany\t1\n", "grams, line 3: like the others"),
        ("a\t5\na b\t-1\n", "grams, line 2: “-1” is not a count"),
        ("a\t5\nb\t6\na b\tfive\n", "line 3: “five”"),
        ("a b\t5\n", "single words too"),
        ("a\t5\n", "single words only"),
        ("Once upon a time\nthere was", "neither Web 1T"),
        (b"a\t5\n" * 20_000 + b"\xff b\t1\n", "encoding"),
        ("", "empty"),
    ],
    ids=range(8),
)
def test_bad_counts_are_refused_and_nothing_is_kept(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        store(files(tmp_path, grams=text), tmp_path / "kept")
    assert [path.name for path in tmp_path.iterdir()] == ["grams"]


def test_scores_are_the_published_ones(tmp_path):
    counts = {
        "Chinese": 1.46e9,
        "hamster": 4.26e7,
        "ovary": 1.23e7,
        "Chinese hamster ovary": 723000,
        "i": 2816,
        "will": 1093,
        "be": 2535,
        "i will": 34,
        "will be": 312,
        "i will be": 5,
        "x": 9,
        "-": 9,
        "ray": 9,
        "x - ray": 4,
    }
    text = "".join(f"{ngram}\t{count:.0f}\n" for ngram, count in counts.items())
    small = "".join(text.splitlines(keepends=True)[4:])
    candidates = pl.DataFrame(
        {
            "expression": ["chinese hamster ovary", "i will be", "x - ray", "be will", "a b c d"],
            "form": ["Chinese hamster ovary", "I will be", "X-ray", "be will", "a b c d"],
        }
    )
    tables = {
        "web": files(tmp_path, 55 * 10**9, web=text),
        "books": files(tmp_path, 414602, books=small),
    }
    scored = with_table_scores(candidates, tables, ENGLISH, ["t", "pmi", "ll", "mle", "c_value"])
    assert scored["freq_web"].to_list() == [723000, 5, 4, 0, None]
    assert scored.select("t_web", "pmi_web").row(0) == pytest.approx((849.996644814, 11.481235))
    assert scored["ll_books"][1] == pytest.approx(2.852443)
    assert scored.select("mle_web", "pmi_web").rows()[3:] == [(0, None), (None, None)]
    assert "c_value_web" not in scored
    assert with_table_scores(candidates.clear(), tables, ENGLISH, ["t"]).columns[-1] == "t_books"

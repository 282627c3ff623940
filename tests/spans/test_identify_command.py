import json
import random

import numpy as np
import pytest

from annotation.spans.cupt import read_cupt
from annotation.spans.scores import score_files
from lexicon.entries.shape import Entry, Header, Sense, Translation, Variant
from lexicon.formats.writing import Lexicon, write
from phrasewright.cli import main
from tests.spans.samples import light_verbs, saved
from tests.support import shared


@pytest.fixture
def identify(capsys, tmp_path):
    (tmp_path / "list.txt").write_text("call up\nhot dog\n")

    def run(corpus, *options):
        source = (
            [] if {"--train", "--lexicon"} & {*options} else ["--lexicon", tmp_path / "list.txt"]
        )
        main(["identify", *map(str, [corpus, *source, *options])])
        return capsys.readouterr().out

    return run


@pytest.fixture
def story(tmp_path):
    (tmp_path / "story.txt").write_text("😀 We called him up. It rained all day.\n", "utf-8")
    return tmp_path / "story.txt"


def test_raw_text_is_handed_over_in_each_form(identify, story):
    assert identify(story, "--to", "joined") == "😀 We called_up him .\nIt rained all day .\n"
    assert identify(story, "--to", "flags") == "1\n0\n"
    first, second = json.loads(identify(story, "--to", "json"))["sentences"]
    (found,) = first["expressions"]
    assert [first["text"][start:end] for start, end in found["spans"]] == ["called", "up"]
    assert (found["headword"], found["words"], second["expressions"]) == ("call up", [3, 5], [])
    cells = [line.split("\t")[10] for line in identify(story).split("\n") if "\t" in line]
    assert cells[:6] == ["*", "*", "1:MWE", "*", "1", "*"]


@pytest.mark.parametrize("form", ["json", "csv", "xlsx", "tei", "tbx", "lift", "wn-lmf"])
def test_a_lexicon_export_serves_as_the_lexicon(identify, story, tmp_path, form):
    exported = tmp_path / f"lexicon.{form}"
    main(
        [
            "convert",
            str(tmp_path / "list.txt"),
            "--language",
            "en",
            "--to",
            form,
            "-o",
            str(exported),
        ]
    )
    assert identify(story, "--lexicon", exported, "--to", "flags") == "1\n0\n"


def test_an_index_gives_the_same_words_and_spans_as_its_file(identify, tmp_path):
    source = shared("data/streusle/streusle-dev.cupt")
    (tmp_path / "list.txt").write_text("customer service\npick up\ndo not\n")
    main(["index", str(source), "-o", str(tmp_path / "index")])
    versions = []
    for corpus in (source, tmp_path / "index"):
        identify(corpus, "-o", tmp_path / "out.cupt")
        read = read_cupt(tmp_path / "out.cupt")
        versions.append([(s.column("FORM"), s.column("HEAD"), s.spans) for s in read])
    assert versions[0] == versions[1]
    assert sum(len(spans) for *_, spans in versions[0]) > 10


def test_phrase_pairs_get_a_flag(identify, tmp_path):
    table = "called him up ||| ligou ||| 0.5 0.2 ||| 0-0\nhim up ||| o ||| 0.1 0.1\n"
    (tmp_path / "table").write_text(table)
    flagged = identify(tmp_path / "table", "--to", "phrase-flags", "--language", "en")
    assert flagged == table.replace("0.2 ", "0.2 2.718 ").replace("0.1\n", "0.1 1\n")


def test_a_bilingual_lexicon_for_machine_translation():
    terms = [Translation("fr", "l'appel | x"), Translation("fr", "vieux", status="deprecated")]
    variants = [Variant("called up"), Variant("call … up")]
    entry = Entry(headword="call up", senses=[Sense(translations=terms)], variants=variants)
    lexicon = Lexicon(Header(language="en"), lambda: [entry, Entry(headword="hot dog")])
    assert b"".join(write(lexicon, "glossary")).splitlines() == [b"en\tfr", b"call up\tl'appel | x"]
    assert b"".join(write(lexicon, "phrase-table")).decode().splitlines() == [
        f"{form} ||| l&apos; appel &#124; x ||| 1 1 1 1" for form in ("call up", "called up")
    ]


def test_a_model_proposes_expressions_it_has_not_seen(identify, tmp_path):
    words = [f"w{n}" for n in range(80)]
    train = saved(tmp_path / "train.cupt", *light_verbs(words[:40], words[40:]))
    gold = saved(tmp_path / "gold.cupt", *light_verbs(["plan"], ["cat"]))
    blind = saved(
        tmp_path / "blind.cupt", *((s, "_ " * 5) for s, _ in light_verbs(["plan"], ["cat"]))
    )
    assert identify(blind, "--train", train) == gold.read_text()


def test_a_handful_of_spans_is_looked_up(identify, tmp_path):
    train = saved(tmp_path / "train.cupt", ("gave/give up", "1:VPC.full 1"), ("x", ""))
    corpus = saved(tmp_path / "test.cupt", ("give it up", ""), ("nothing here", ""))
    assert identify(corpus, "--train", train, "--to", "joined") == "give_up it\nnothing here\n"
    assert identify(saved(corpus, ("no", "")), "--train", train, "--to", "flags") == "0\n"


def test_learning_irish_does_far_better_than_its_list(identify, tmp_path):
    train, dev = (shared(f"data/parseme-1.2-ga/{name}.cupt") for name in ("train", "dev"))
    identify(dev, "--train", train, "-o", tmp_path / "learned.cupt")
    listed = {
        " ".join(sentence.column("LEMMA")[word] for word in span.words)
        for sentence in read_cupt(train)
        for span in sentence.spans
    }
    (tmp_path / "list.txt").write_text("\n".join(sorted(listed)), "utf-8")
    identify(dev, "-o", tmp_path / "listed.cupt")
    learned, plain = (
        score_files(dev, tmp_path / f"{n}.cupt")["mwe"]["f1"] for n in ("learned", "listed")
    )
    assert learned > plain > 0


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        ("_ _", "no sentence is annotated"),
        ("* *", "no expression is marked"),
        ("* VID", "line 3: PARSEME:MWE is"),
    ],
)
def test_bad_training_text_is_refused_and_leaves_no_file(story, tmp_path, capsys, column, cause):
    train = saved(tmp_path / "train.cupt", ("a b", column))
    with pytest.raises(SystemExit, match="2"):
        main(["identify", str(story), "--train", str(train), "-o", str(tmp_path / "out")])
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_an_encoder_tells_apart_what_nothing_else_can(identify, tmp_path, monkeypatch):
    nouns = [f"noun{n}ment" for n in range(100)]
    random.Random(0).shuffle(nouns)
    events = set(nouns[::5])

    class Encoder:
        size = 2

        def words(self, sentences):
            for row, words in enumerate(sentences):
                yield row, np.array([[w in events, w not in events] for w in words], float)

    def text(name, some):
        light = list(light_verbs(some, some))[::2]
        marked = [(s, column * (n in events)) for (s, column), n in zip(light, some, strict=True)]
        return saved(tmp_path / name, *marked)

    monkeypatch.setattr("lexicon.identification.vectors.load_encoder", lambda name: Encoder())
    train, gold = text("train.cupt", nouns[:80]), text("gold.cupt", nouns[80:])
    assert identify(gold, "--train", train) != gold.read_text()
    assert identify(gold, "--train", train, "--encoder", "stand-in") == gold.read_text()

from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquisition.languages import get_language
from lexicon.entries.headwords import analyse
from lexicon.entries.shape import Entry, Flexibility, Role, Sense
from lexicon.identification.explanation import explained
from lexicon.identification.identifier import Identifier
from lexicon.identification.relaxation import Constraints, Labels, relax
from lexicon.identification.text import Text
from lexicon.identification.trie import Trie
from tests.spans.samples import indexed
from workspace.errors import InputError

ENGLISH = get_language("en")


@pytest.fixture
def find(tmp_path):
    """The details of what some entries find in one sentence, each with its `words`."""

    def run(sentence, *entries, **options):
        entries = [Entry(headword=e) if isinstance(e, str) else e for e in entries]
        analyse(entries, ENGLISH)
        corpus = indexed(tmp_path / "index", sentence)
        (outcome,) = Identifier(entries, ENGLISH).outcomes(corpus, senses=True, **options)
        ((spans, details),) = explained(outcome)
        forms = [word.partition("/")[0] for word in sentence.split()]
        return {" ".join(forms[w] for w in s.words): d for s, d in zip(spans, details, strict=True)}

    return run


letters = st.sampled_from("abc")


@given(
    st.lists(st.lists(letters, min_size=1, max_size=8), min_size=1, max_size=3),
    st.lists(st.tuples(st.lists(letters, min_size=1, max_size=4), st.integers(0, 4)), max_size=6),
)
def test_the_trie_finds_what_trying_every_set_of_words_finds(sentences, sequences):
    with TemporaryDirectory() as folder:
        corpus = indexed(Path(folder), "a b c", *map(" ".join, sentences))
        text = Text(corpus, np.arange(corpus.sentence_count))
        code = {word: n for n, word in enumerate(corpus.keys().values)}
        sizes = np.array([len(words) for words, _ in sequences], int)
        gaps = np.array([gap for _, gap in sequences], int)
        choices = np.array([code[w] for words, _ in sequences for w in words], int)[:, None]
        found = [
            (number, tuple(words))
            for part in Trie(sizes, choices, gaps, sizes < 0, len(code) + 1).find(text, text.keys)
            for number, words in zip(part.sequence.tolist(), part.words.T.tolist(), strict=True)
            if words[-1] - words[0] + 1 - len(words) <= gaps[number]
        ]
        assert sorted(found) == [
            (number, places)
            for number, (words, gap) in enumerate(sequences)
            for row in range(corpus.sentence_count)
            for places in combinations(text.positions(row).tolist(), len(words))
            if places[-1] - places[0] + 1 - len(words) <= gap
            and text.keys[list(places)].tolist() == [code[word] for word in words]
        ]


COMPUTER = "old//ADJ red//ADJ computer//NOUN off//ADP"


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("get//VERB to//PART know//VERB", []),
        ("the//DET work//VERB on//ADP", []),
        ("the//DET work//NOUN on//ADP", []),
        ("agree//VERB that//SCONJ prices/price/NOUN on//ADP", []),
        ("take//VERB this//PRON depending/depend/VERB on//ADP", ["depending on"]),
        ("laid/lay/VERB down//ADP in//ADP Article//NOUN", ["laid down"]),
        (f"switch//VERB the//DET very//ADV {COMPUTER}", []),
        (f"switch//VERB the//DET {COMPUTER}", ["switch off"]),
        ("take//VERB that//PRON off//ADP", ["take off"]),
        ("according/accord/VERB to//ADP us//PRON", ["according to"]),
        ("off//ADP we//PRON take//VERB", []),
    ],
)
def test_the_rules_for_phrasal_verbs(find, sentence, expected):
    pairs = "get to,work on,agree on,take on,depend on,lay down,lay in,switch off,take off"
    assert list(find(sentence, "according to", *pairs.split(","))) == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("the//DET decision//NOUN was/be/AUX made/make/VERB", "decision made"),
        ("made/make/VERB a//DET hard//ADJ decision//NOUN", "made a decision"),
        ("made/make/VERB it//PRON to//ADP decisions/decision/NOUN", None),
        ("decision//NOUN and//CCONJ made/make/VERB", None),
        ("pulled/pull/VERB my//PRON leg//NOUN", "pulled leg"),
        ("hot//ADJ little//ADJ dog//NOUN", None),
        ("HOT//ADJ Dogs/dog/NOUN", "HOT Dogs"),
        ("gave/give/VERB names/name/NOUN", None),
        (
            "decision//NOUN/0/root the//DET/7/det very//ADV/4/advmod old//ADJ/7/amod"
            " and//CCONJ/6/cc wise//ADJ/4/conj judge//NOUN/8/nsubj made/make/VERB/1/acl:relcl",
            "decision made",
        ),
        (
            "take//VERB/0/root books/book/NOUN/1/obj off//ADP/4/case shelves//NOUN/1/obl",
            None,
        ),
    ],
)
def test_inflection_gaps_order_and_the_parse(find, sentence, expected):
    entries = ["make a decision", "pull someone's leg", "hot dog", "take off"]
    found = find(sentence, *entries, Entry(headword="given name", pos="NOUN"))
    assert list(found) == [expected] * bool(expected)


def test_a_confirmed_entry_does_not_break_up_a_longer_one(find):
    short = Entry(id="short", headword="out of")
    found = find("out//ADP of//ADP sight//NOUN", short, "out of sight", records={"short": (9, 9)})
    assert list(found) == ["out of sight"]


def test_an_entry_s_own_flexibility_is_obeyed(find):
    def entry(headword, gap):
        return Entry(headword=headword, flexibility=Flexibility(gap=gap))

    assert not find("take//VERB/0/root it//PRON/1/obj off//ADP/1/compound", entry("take off", 0))
    assert find("hot//ADJ little//ADJ dog//NOUN", entry("hot dog", 1))
    assert not find("hot//ADJ fat//ADJ little//ADJ dog//NOUN", entry("hot dog", 1))


def test_the_longer_rival_wins_and_a_tie_is_flagged(find):
    (found,) = find("New York City", "New York", "New York City", "York City").values()
    assert found["headword"] == "New York City"
    assert {rival["headword"] for rival in found["why"]["rivals"]} == {"New York", "York City"}
    assert not found["why"]["doubtful"]
    assert list(find("a b c d", "a b", "c d", "a b c d")) == ["a b c d"]
    assert find("New York City", "York City", "New York")["New York"]["why"]["doubtful"]


def test_a_one_word_entry_is_found_unless_a_longer_one_has_its_word(find):
    assert list(find("x-rays/x-ray and x-ray tubes/tube", "x-ray", "x-ray tube")) == [
        "x-rays",
        "x-ray tubes",
    ]


def test_a_preposition_that_hangs_on_its_object_still_counts(find):
    sentence = "take//VERB/0/root care//NOUN/1/obj of//ADP/4/case it//PRON/1/obl"
    assert list(find(sentence, "take care", "take care of")) == ["take care of"]


def test_endless_repetition_is_refused(find, monkeypatch):
    monkeypatch.setattr("lexicon.identification.settling.MAX_RIVALRIES", 1_000)
    with pytest.raises(InputError, match="too many matches overlap"):
        find("ha//VERB " * 300, Entry(headword="ha ha ha ha", pos="VERB"))


def test_coordinated_objects_share_their_verb(find):
    sentence = "take//VERB/0/root baths/bath/NOUN/1/obj and//CCONJ/4/cc naps/nap/NOUN/2/conj"
    assert list(find(sentence, "take a bath", "take a nap")) == ["take baths", "take naps"]


def test_an_entry_that_annotators_keep_rejecting_is_no_longer_marked(find):
    entry = Entry(id="e1", headword="hot dog")
    assert find("hot dog", entry, records={"e1": (3, 4)})
    assert not find("hot dog", entry, records={"e1": (0, 4)})


def test_senses_follow_frames_and_definitions_and_otherwise_frequency(find):
    senses = [
        Sense(id="common", definition="remove clothes", count=9),
        Sense(id="plane", definition="of an aircraft: leave the runway", count=1),
        Sense(id="flee", frame=[Role(name="goal", preposition="for", semantic_class="home")]),
    ]
    entry = Entry(headword="take off", senses=senses)

    def sense(sentence):
        return find(sentence, entry)["took off"]["sense"]

    plain = sense("it//PRON took/take/VERB off//ADP")
    assert (plain["id"], plain["basis"]) == ("common", "frequency")
    flying = sense("aircraft//NOUN took/take/VERB off//ADP the//DET runway//NOUN")
    assert (flying["id"], flying["most_frequent"]) == ("plane", "common")
    assert flying["clues"] == ["aircraft", "runway"]
    fleeing = sense("took/take/VERB off//ADP for//ADP home//NOUN")
    assert fleeing["id"] == "flee"
    assert fleeing["fillers"] == [{"role": "goal", "word": 4, "text": "home"}]


def test_a_filled_frame_wins_a_contest_for_words(find):
    framed = Entry(headword="b c", senses=[Sense(id="s", frame=[Role("obj", preposition="of")])])
    assert list(find("a//X b//X c//X of//ADP it//PRON", "a b", framed)) == ["b c"]
    assert list(find("a//X b//X c//X", "a b", framed)) == ["a b"]


@pytest.mark.parametrize(
    ("supports", "coupling", "steps", "expected"),
    [
        ((0.6, 0.2), 0, 1, [0.5238, 0.4118]),
        ((0.6, 0.2), 0, 2, [0.5665, 0.3213]),
        ((0.6, 0.2), 0, 100, [0.9988, 0]),
        ((0.5, 0.5), 0, 100, [0.5, 0.5]),
        ((0.2, 0.2), 0.6, 1, [0.4681, 0.4118, 0.3578]),
        ((0.2, 0.2), 0.6, 2, [0.4688, 0.3388, 0.4164]),
        ((0.2, 0.2), 0.6, 100, [0.9996, 0, 0.9985]),
    ],
)
def test_relaxation_gives_the_worked_figures(supports, coupling, steps, expected):
    """Two rival matches, and a sense that supports the first and is supported by it."""
    labels = Labels(
        variable=np.array([0, 1, 2, 0, 1, 2]),
        weight=np.array([0.5, 0.5, 0.3, 0.5, 0.5, 0.7]),
        support=np.array([*supports, 0, 0, 0, 0]),
        problem=np.zeros(6, int),
    )
    pairs = np.array([[0, 1, 0, 2], [1, 0, 2, 0]])
    constraints = Constraints(*pairs, np.array([-1, -1, coupling, coupling]))
    weights, converged = relax(labels, constraints, steps)
    assert weights[: len(expected)] == pytest.approx(expected, abs=5e-5)
    assert converged.all() == (steps == 100)

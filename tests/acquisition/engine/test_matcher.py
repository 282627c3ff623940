"""The matcher against a naive reference, and against mwetoolkit's and CQP's published results."""

import itertools
import random
import re

import pytest

from acquisition.patterns.checks import prepare
from acquisition.patterns.matcher import find_matches, merge_matches
from acquisition.patterns.notations import parse_patterns
from acquisition.patterns.syntax import PatternError
from tests.corpora import index_of, random_sentences
from tests.support import shared
from workspace.errors import InputError


def matches(corpus, text, mode="all", overlap=True, name=None, order=()):
    """Each match as (sentence, word numbers from 1)."""
    patterns = prepare(corpus, parse_patterns(text, name, order))
    found = merge_matches(find_matches(corpus, patterns, s, mode, overlap) for s in corpus.shards)
    result = []
    for positions in found.values():
        sentences = corpus.sentence_of(positions[0])
        numbers = positions - corpus.sentence_starts[sentences] + 1
        result += zip(sentences.tolist(), map(tuple, numbers.T.tolist()), strict=True)
    return sorted(result)


def words(corpus, text, **options):
    return " ".join("".join(map(str, each)) for _, each in matches(corpus, text, **options))


def random_test(rng, depth=0):
    """CQL, and the same test as a function of a token."""
    kind = rng.random()
    if depth > 1 or kind < 0.6:
        name = rng.choice(["upos", "upos", "lemma", "word"])
        regex = rng.choice(
            ["N", "V", "N|P", "[^N]"] if name == "upos" else ["a", "a|b", ".s", "[a-c].*"]
        )
        negated, folded = rng.random() < 0.2, rng.random() < 0.2
        text = f'{name}{"!" * negated}="{regex}"{"%c" * folded}'
        return text, lambda t: bool(re.fullmatch(regex, getattr(t, name), re.I * folded)) != negated
    (first, f), (second, g) = random_test(rng, depth + 1), random_test(rng, depth + 1)
    if kind < 0.75:
        return f"({first} & {second})", lambda t: f(t) and g(t)
    if kind < 0.9:
        return f"({first} | {second})", lambda t: f(t) or g(t)
    return f"!({first})", lambda t: not f(t)


def random_node(rng, depth=0):
    """CQL, and a function from a sentence and a place to the set of (end, kept words)."""
    kind = rng.random()
    if depth > 2 or kind < 0.35:
        if rng.random() < 0.2:
            return "[]", lambda s, i: {(i + 1, ())} if i < len(s) else set()
        text, test = random_test(rng)
        return f"[{text}]", lambda s, i: {(i + 1, (i + 1,))} if i < len(s) and test(s[i]) else set()
    (first, f), (second, g) = random_node(rng, depth + 1), random_node(rng, depth + 1)
    if kind < 0.62:
        return f"({first} {second})", lambda s, i: {
            (end, a + b) for middle, a in f(s, i) for end, b in g(s, middle)
        }
    if kind < 0.72:
        return f"({first} | {second})", lambda s, i: f(s, i) | g(s, i)
    if kind < 0.76:
        return f"(~({first}))", lambda s, i: {(end, ()) for end, _ in f(s, i)}
    if kind < 0.78:
        return f"(<s> {first})", lambda s, i: f(s, i) if i == 0 else set()
    if kind < 0.80:
        return f"({first} </s>)", lambda s, i: {each for each in f(s, i) if each[0] == len(s)}
    sign, least, most = rng.choice(
        [("?", 0, 1), ("*", 0, 10), ("+", 1, 10), ("{2}", 2, 2), ("{1,3}", 1, 3)]
    )

    def repeat(s, i):
        reached, ways = set(), {(i, ())}
        for count in range(most + 1):
            reached |= ways if count >= least else set()
            ways = {(end, a + b) for middle, a in ways for end, b in f(s, middle)}
        return reached

    return f"({first}{sign})", repeat


def naive(sentences, match, mode, overlap):
    found = set()
    for number, tokens in enumerate(sentences):
        free = 0
        for start in range(len(tokens)):
            ways = [(end, kept) for end, kept in match(tokens, start) if kept]
            if mode != "all" and ways:
                sign = -1 if mode == "longest" else 1
                ways = [min(ways, key=lambda way: (sign * way[0], -len(way[1]), way[1]))]
                if not overlap and start < free:
                    continue
                free = ways[0][0]
            found |= {(number, kept) for _, kept in ways}
    return sorted(found)


@pytest.fixture(scope="module")
def randomised(tmp_path_factory):
    sentences = random_sentences(1, count=40, longest=7)
    return sentences, index_of(tmp_path_factory.mktemp("random"), sentences, shard_words=70)


@pytest.mark.parametrize("seed", range(8))
def test_random_patterns_match_as_the_naive_reference_does(randomised, seed):
    sentences, corpus = randomised
    rng = random.Random(seed)
    for _ in range(40):
        text, match = random_node(rng)
        mode = rng.choice(["all", "all", "longest", "shortest"])
        overlap = mode == "all" or rng.random() < 0.5
        try:
            found = matches(corpus, text, mode, overlap)
        except PatternError as error:
            assert "keeps no word" in str(error)
            found = []
        assert found == naive(sentences, match, mode, overlap), (text, mode, overlap)


@pytest.mark.parametrize(
    ("text", "length", "holds"),
    [
        (
            '[upos="V"] >obj [upos="N"]',
            2,
            lambda a, b, on: a.upos + b.upos == "VN" and on(1, 0, "obj"),
        ),
        ('[upos="N"] <obl @[]', 2, lambda a, b, on: a.upos == "N" and on(0, 1, "obl", "obl:tmod")),
        ('@[] >"obl" @[]', 2, lambda a, b, on: on(1, 0, "obl")),
        (
            '[upos="V"] > [upos="N"] >obj [upos="P"]',
            3,
            lambda a, b, c, on: a.upos + b.upos + c.upos == "VNP" and on(1, 0) and on(2, 0, "obj"),
        ),
        (
            '[upos="V"] > ([upos="N"] > [upos="P"])',
            3,
            lambda a, b, c, on: a.upos + b.upos + c.upos == "VNP" and on(1, 0) and on(2, 1),
        ),
        (
            '[upos="P"] < (a:[upos="V"] > [upos="N" & lemma!=a.lemma])',
            3,
            lambda a, b, c, on: (
                a.upos + b.upos + c.upos == "PVN" and on(0, 1) and on(2, 1) and b.lemma != c.lemma
            ),
        ),
    ],
)
def test_dependency_patterns_match_as_a_search_of_all_word_tuples_does(
    tmp_path, text, length, holds
):
    sentences = random_sentences(2, count=300, longest=6)
    corpus = index_of(tmp_path, sentences, shard_words=400)
    expected = set()
    for number, tokens in enumerate(sentences):
        for chosen in itertools.permutations(range(len(tokens)), length):

            def on(dependent, head, *relations, tokens=tokens, chosen=chosen):
                token = tokens[chosen[dependent]]
                return token.head == chosen[head] + 1 and (
                    not relations or token.deprel in relations
                )

            if holds(*(tokens[i] for i in chosen), on):
                expected.add((number, frozenset(i + 1 for i in chosen)))
    found = [(number, frozenset(each)) for number, each in matches(corpus, text)]
    assert expected and len(found) == len(expected) and set(found) == expected


def test_head_and_child_tests(randomised):
    sentences, corpus = randomised
    expected = [
        (number, (i,))
        for number, tokens in enumerate(sentences)
        for i, token in enumerate(tokens, 1)
        if token.head and tokens[token.head - 1].upos == "N"
        if not any(other.head == i and other.deprel == "obj" for other in tokens)
    ]
    assert matches(corpus, '[head.upos="N" & !child.deprel="obj"]') == expected


@pytest.mark.parametrize(
    ("mode", "overlap", "expected"),
    [
        ("all", True, "12 123 1234 23 234 34"),
        ("longest", True, "1234 234 34"),
        ("longest", False, "1234"),
        ("shortest", True, "12 23 34"),
        ("shortest", False, "12 34"),
    ],
)
def test_match_modes(tmp_path, mode, overlap, expected):
    corpus = index_of(tmp_path, ["animal/N liver/N cell/N line/N"])
    assert words(corpus, '[pos="N"] [pos="N"]+', mode=mode, overlap=overlap) == expected


OBJECT = '<w pos="N" syndep="obj:v" id="n"/>'
GAP = '<pat repeat="*" ignore="true"><w/></pat>'
MISTAKE = "make/make/V/0/root a/a/D/4/det big/big/A/4/amod mistake/mistake/N/1/obj"
FRONTED = "mistake/mistake/N/3/obj we/we/R/3/nsubj make/make/V/0/root"
STEPS = "step/N by/P step/N of/P day/N"


@pytest.mark.parametrize(
    ("sentence", "text", "expected"),
    [
        (MISTAKE, f'<pat><w pos="V" id="v"/>{GAP}{OBJECT}</pat>', "14"),
        (FRONTED, f'<pat><w pos="V" id="v"/>{GAP}{OBJECT}</pat>', ""),
        (FRONTED, f'<pat>{OBJECT}{GAP}<w pos="V" id="v"/></pat>', "13"),
        (MISTAKE, "[pos=V]{id=v} []{repeat=* ignore=true} [pos=N syndep=obj:v]", "14"),
        (FRONTED, '[pos="V"] >obj [pos="N"]', "31"),
        (FRONTED, 'n:[head=v] []* v:[pos="V"] :: n.deprel="obj" order v n', "31"),
        (STEPS, '<pat><w pos="N" id="a"/><w pos="P"/><w lemma="back:a.lemma"/></pat>', "123"),
        (STEPS, '<pat><pat id="a"><w pos="N"/></pat><w/><backpat id="a"/></pat>', "123"),
        (STEPS, 'a:[] "by" b:[] :: a.lemma=b.lemma', "123"),
        (STEPS, "1:[] [] 2:[] & 1.lemma=2.lemma within <s/>", "13"),
        (STEPS, '<pat anchor_end="true"><w pos="N"/></pat>', "5"),
        (STEPS, '<pat anchor_start="true"><w pos="N"/></pat>', "1"),
        (STEPS, '<pat><w><neg pos="P" lemma="day"/></w></pat>', "1 3"),
        (STEPS, '<pat><w pos="P" lemma="by" neg="lemma"/></pat>', "4"),
        (STEPS, '<pat><w pos="P"/><pat ignore="false"><w surface="*a*"/></pat></pat>', "45"),
        (STEPS, '<pat><w surface="by|of"/></pat>', ""),
        (STEPS, "either(seq(N by)|day)", "12 5"),
        (STEPS, "[lemma~/ST.*/i]{repeat={1,2}} [lemma!=by pos≈≈P*]", "34"),
        ("a/V b/VBZ", '<pat><w><neg pos="V"/></w></pat>', "2"),
        ("Café cafe c.fe", '"cafe"%cd', "1 2"),
        ("Café cafe c.fe", '"Cafe\u0301" | [word=="c.fe"]', "1 3"),
        ("Café cafe c.fe", '[lc="café"] | "c.fe"%l', "1 3"),
        ("take/V it/R off/P in/P time/N", '[pos="V"] []* [pos="P"]', "13 14"),
    ],
)
def test_notations(tmp_path, sentence, text, expected):
    assert words(index_of(tmp_path, [sentence]), text) == expected


def test_output_order_merges_the_word_orders_of_a_file(tmp_path):
    verb = '<w pos="V" id="v"/>'
    text = f"<patterns><pat>{verb}{GAP}{OBJECT}</pat><pat>{OBJECT}{GAP}{verb}</pat></patterns>"
    corpus = index_of(tmp_path, [MISTAKE, FRONTED])
    assert words(corpus, text, name="p.xml", order=("v", "n")) == "14 31"


def test_every_sample_pattern_file_of_mwetoolkit_is_read():
    for path in shared("data/mwetoolkit-formats/patterns").iterdir():
        assert parse_patterns(path.read_text(encoding="utf-8"), path.name)


@pytest.mark.parametrize(
    ("text", "column", "advice"),
    [
        ('[upos="ADJ"', 12, "Close the [ at column 1"),
        ('[lema="x"]', 2, "Did you mean lemma?"),
        ("[upos=NOUN]", 7, 'Write "NOUN"'),
        ("ADJ NOUN", 1, 'Write [upos="ADJ"]'),
        ('"a" [upos="N" lemma="x"]', 15, "Join tests with &"),
        ('"a" [word="*ing"]', 6, '".*ing"'),
        ('[word="a)(b"]', 2, "%l"),
        ('"a"{3,1}', 4, "{1,3}"),
        ('"a" [lemma=b.lemma]', 6, "b:[…]"),
        ('"a" "b" >obj "c"', 9, "Link every word"),
        ("[] []", 1, "is a gap"),
        ('"a', 1, 'Add "'),
        ("(" * 99, 41, "nested at most"),
    ],
)
def test_a_fault_is_pointed_at_with_a_fix(text, column, advice):
    with pytest.raises(PatternError) as caught:
        parse_patterns(text)
    assert caught.value.column == column and advice in str(caught.value)


def test_any_typing_is_parsed_or_refused_clearly(randomised):
    pieces = [
        *'[]()|&!~@<>{}*+?=:,." ',
        "upos",
        '"N"',
        "[]",
        "a",
        "<s>",
        "{0,2}",
        "::",
        "head",
        "order",
        "%c",
        '[upos="N"]',
        " >obj ",
    ]
    rng, parsed = random.Random(0), 0
    for _ in range(3000):
        try:
            matches(randomised[1], "".join(rng.choices(pieces, k=rng.randint(1, 6))))
            parsed += 1
        except InputError as error:
            assert error.cause
    assert parsed > 20


def test_an_error_in_a_file_names_its_line():
    with pytest.raises(InputError, match=r"p\.cql, line 3: column 2"):
        parse_patterns('# terms\n"a"\n[x="b"]', "p.cql")
    with pytest.raises(InputError, match=r"p\.xml, line 2: <backw> is unknown"):
        parse_patterns("<patterns>\n<pat><backw/></pat></patterns>", "p.xml")


def test_a_missing_layer_is_named(tmp_path):
    corpus = index_of(tmp_path, ["a b"])
    with pytest.raises(PatternError, match=r"column 6 .* has no universal part-of-speech"):
        matches(corpus, '"a" [upos="N"]')
    with pytest.raises(PatternError, match="has no dependency parse"):
        matches(corpus, '"a" > "b"')


def test_an_exploding_pattern_is_refused_with_advice(tmp_path):
    corpus = index_of(tmp_path, [" ".join("a" * 60)] * 20)
    with pytest.raises(PatternError, match=r"too many ways.*small limit"):
        matches(corpus, '("a" []*)+')

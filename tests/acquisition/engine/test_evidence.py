import json

import pytest

from acquisition.corpus.tokens import Token
from acquisition.evidence import concordance
from acquisition.evidence.concordance import View, candidate_concordance, pattern_concordance
from acquisition.evidence.gather import candidate_evidence, expression_evidence
from acquisition.extraction.plan import plan_run
from acquisition.extraction.run import extract
from acquisition.extraction.spec import RunSpec
from tests.corpora import index_of, random_sentences, sentence


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    sentences = [*random_sentences(5, count=300), sentence("a/V c/P rare/N word/N")]
    return index_of(tmp_path_factory.mktemp("random"), sentences, shard_words=500)


@pytest.mark.parametrize(
    "settings",
    [
        {"ngrams": "1:3"},
        {"ngrams": "2", "key": "word", "by_pos": True, "keep_case": True},
        {"patterns": ['[upos="V"] []{0,2} [upos="N"]{1,2}'], "mode": "longest", "overlap": False},
        {"patterns": ['[upos="V"] > [upos="N"]'], "skip_duplicates": True},
        {"method": "localmaxs"},
    ],
)
def test_evidence_and_concordances_find_what_the_run_counted(corpus, settings):
    plan = plan_run(RunSpec.from_json(settings), [corpus, corpus])
    frame = extract(plan)
    evidence = json.loads(json.dumps(candidate_evidence(plan, frame, range(frame.height))))
    for row, each in zip(frame.iter_rows(named=True), evidence, strict=True):
        assert (each["expression"], each["freq"]) == (row["identity"], row["freq"])
        assert (each["pos"], each["form"]) == (row["pos"], row["form"])
        assert sum(each["corpora"].values()) == row["freq"]
        assert (
            len(each["variants"]) == 20 or sum(v["count"] for v in each["variants"]) == row["freq"]
        )
        for example in each["examples"]:
            words = example["text"].split()
            marked = " ".join(example["text"][start:end] for start, end in example["spans"])
            assert marked.split() == [words[number] for number in sorted(example["words"])]
            assert [words[n].lower().rstrip("s") for n in example["words"]] == each[
                "expression"
            ].split()
    for row in [*frame.head(3).to_dicts(), *frame.sort("freq").head(5).to_dicts()]:
        assert (
            candidate_concordance(plan, row["expression"], row["pos"], View())["total"]
            == row["freq"]
        )


def test_a_known_frequency_shortens_the_search_but_not_the_page(corpus):
    plan = plan_run(RunSpec(ngrams=(2, 2), sort="freq"), [corpus])
    expression, pos, freq = extract(plan).select("expression", "pos", "freq").row(0)
    for view in (View(2, 3), View(freq - 1), View(limit=3, sort="left"), View(sample=4)):
        whole = candidate_concordance(plan, expression, pos, view)
        assert whole["lines"] and candidate_concordance(plan, expression, pos, view, freq) == whole


def test_variants_record_gaps_and_order(tmp_path):
    made = "made/make/VERB/0/root a/a/DET/3/det decision/decision/NOUN/1/obj"
    corpus = index_of(tmp_path, [made, made, "Decisions/decision/NOUN/2/obj made/make/VERB/0/root"])
    plan = plan_run(RunSpec(patterns=('[upos="VERB"] >obj [upos="NOUN"]',)), [corpus])
    (evidence,) = candidate_evidence(plan, extract(plan), [0])
    assert evidence["components"] == [
        {"lemma": "make", "upos": "VERB"},
        {"lemma": "decision", "upos": "NOUN"},
    ]
    assert evidence["variants"] == [
        {
            "form": "made … decision",
            "count": 2,
            "words": ["made", "decision"],
            "gap": 1,
            "order": [0, 1],
        },
        {
            "form": "Decisions made",
            "count": 1,
            "words": ["made", "Decisions"],
            "gap": 0,
            "order": [1, 0],
        },
    ]


def test_bare_keys(tmp_path):
    sentences = ["New York Times"] * 3 + [
        "New York",
        "give/VERB it/PRON up/ADP",
        "give/VERB ,/PUNCT up/ADP",
    ]
    corpus = index_of(tmp_path, [*sentences, [Token("10 000"), Token("euros")]])
    keys = ["new york", "new york times", "give up", "10 000 euros", "old york", "new york"]
    found = expression_evidence([corpus], keys)
    assert [each["freq"] for each in found] == [4, 3, 1, 1, 0, 4]
    assert found[0]["longer"] == [
        {"expression": "new york times", "form": "New York Times", "freq": 3, "share": 0.75}
    ]
    assert [each["expression"] for each in found[1]["shorter"]] == ["new york"]
    assert expression_evidence([], ["old york"])[0]["examples"] == []
    assert expression_evidence([corpus], []) == []


def test_the_best_example_is_whole_plain_and_unlike_the_others(tmp_path):
    good = "The/DET town/NOUN has/VERB a traffic light at the end of the road ."
    ranked = [
        good,
        "It/PRON was/AUX red when the traffic light came in to view again .",
        "traffic light",
    ]
    corpus = index_of(tmp_path, [*reversed(ranked), good, good.replace("road", "street")])
    (evidence,) = expression_evidence([corpus], ["traffic light"])
    expected = [" ".join(token.word for token in sentence(text)) for text in ranked]
    assert [example["text"] for example in evidence["examples"]] == expected


def test_sorting_sampling_and_paging(corpus):
    def lines(**view):
        return pattern_concordance(corpus, ['"a" []? "b"'], View(**{"limit": 999, **view}))["lines"]

    every = lines()
    assert len(every) > 12 and lines(offset=5, limit=4) == every[5:9]
    assert lines(sort="right") == sorted(every, key=lambda line: line["right"].lower().split()[:3])
    assert lines(sort="left") == sorted(
        every, key=lambda line: line["left"].lower().split()[::-1][:3]
    )
    sample = lines(sample=6, seed=1)
    assert len(sample) == 6 and all(line in every for line in sample)
    assert sample == lines(sample=6, seed=1) != lines(sample=6, seed=2)


def test_a_first_page_of_a_large_corpus_projects_its_total(corpus, monkeypatch):
    whole = pattern_concordance(corpus, ['[upos="N"]'], View(limit=5))
    monkeypatch.setattr(concordance, "QUICK_WORDS", 100)
    quick = pattern_concordance(corpus, ['[upos="N"]'], View(limit=5))
    assert (whole["exact"], quick["exact"], quick["lines"]) == (True, False, whole["lines"])
    assert quick["total"] == pytest.approx(whole["total"], rel=0.2)


def test_no_match_comes_with_a_likely_cause(corpus):
    notes = pattern_concordance(corpus, ['[upos="n"]'], View())["notes"]
    assert notes == ["No word has upos “n”. Did you mean “N”?"]

"""Entries meet the candidates of real runs."""

import lxml.html
import pytest

ENGLISH = [
    "pulled/pull/VERB his/his/PRON leg/leg/NOUN",
    "kicked/kick/VERB the/the/DET bucket/bucket/NOUN",
    "made/make/VERB the/the/DET decision/decision/NOUN",
    "saw/see/VERB a/a/DET film/film/NOUN",
]
FRENCH = ["casser/casser/VERB sa/son/DET pipe/pipe/NOUN"]


def conllu(sentences):
    lines = []
    for sentence in sentences:
        words = enumerate((word.split("/") for word in sentence.split()), 1)
        lines += ["\t".join([str(n), *word, *"______"]) for n, word in words] + [""]
    return "\n".join(lines) + "\n"


@pytest.fixture
def run_on(lexicon):
    def run(sentences, pattern, language="en"):
        corpus = lexicon.upload(
            "corpora/", conllu(sentences), f"{language}.conllu", language=language
        )
        asked = {"corpora": [corpus["id"]], "patterns": [pattern], "min_freq": 1}
        started = lexicon.call("post", "runs/", asked, 202)
        lexicon.run_jobs()
        return started["id"]

    return run


def unknown(lexicon, run):
    found = lexicon.client.get(f"runs/{run}/candidates/?hide=in_lexicon").json()["results"]
    return sorted(candidate["expression"] for candidate in found)


def test_imported_headwords_are_not_judged_again(lexicon, run_on):
    lexicon.import_("pull someone's leg\nkick the bucket\nmake a decision\n")
    run = run_on(ENGLISH, '[upos="VERB"] [] [upos="NOUN"]')
    assert unknown(lexicon, run) == ["see film"]
    pull = lexicon.entries(q="kick")[0]
    lexicon.call(
        "post", f"entries/{pull['id']}/matches/", {"expression": "kick bucket", "same": False}
    )
    lexicon.edit(pull, note="the refusal outlasts an edit")
    assert unknown(lexicon, run) == ["kick bucket", "see film"]


def test_doubtful_matches_are_listed_for_review(lexicon, run_on, pages, team):
    lexicon.import_("pull someone's leg\nmake a decision\n")
    run = run_on(ENGLISH, '[upos="VERB"] [upos="DET|PRON"] [upos="NOUN"]')
    doubtful, known = lexicon.client.get(f"runs/{run}/matches/").json()["results"]
    assert (doubtful["expression"], doubtful["doubtful"]) == ("make the decision", True)
    assert (known["form"], known["doubtful"]) == ("pulled his leg", False)
    assert "make the decision" in unknown(lexicon, run)
    verdict = {"entry": doubtful["entry"]["id"], "expression": "make the decision", "same": ""}
    assert "Counts as the entry" in pages(team.manager).post(f"/runs/{run}/matches/", verdict).text
    page = pages(team.manager).get(f"/runs/{run}/matches/").text
    assert ("pulled his leg" in page, "made the decision" in page) == (True, False)
    assert unknown(lexicon, run) == ["kick the bucket", "see a film"]


def test_settling_a_match_does_not_shift_the_next_page(lexicon, run_on, pages, team, monkeypatch):
    monkeypatch.setattr("frontend.views.lexicon.upkeep.PAGE_SIZE", 1)
    lexicon.import_("pull someone's leg\nmake a decision\n")
    run = run_on(ENGLISH, '[upos="VERB"] [upos="DET|PRON"] [upos="NOUN"]')
    client, url = pages(team.manager), f"/runs/{run}/matches/"
    page = lxml.html.fromstring(client.get(url).text)
    assert "pulled his leg" not in page.text_content()
    client.post(url, {field.name: field.value for field in page.xpath("//main//input")})
    assert "pulled his leg" in client.get(url + page.xpath("//a[@rel='next']/@href")[0]).text


def test_a_second_languages_candidates_are_offered_as_equivalents(lexicon, run_on):
    run_on(ENGLISH, '[upos="VERB"] [upos="DET"] [upos="NOUN"]')
    run_on(FRENCH, '[upos="VERB"] [upos="DET"] [upos="NOUN"]', "fr")
    assert lexicon.get("equivalents/", language="fr-CA", q="E")["results"] == ["casser sa pipe"]
    assert lexicon.get("equivalents/", language="de", q="e")["results"] == []

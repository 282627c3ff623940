"""Evaluation, count tables, sketches and the matrix, through the API and the pages."""

import json
import math

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from acquisition.models import CountTable
from annotation.services.blindness import hidden
from phrasewright.cli import main
from tests.campaigns import Judge, make_campaign
from tests.support import shared

PAIRS = {("red", "tape"): 5, ("red", "wine"): 4, ("blue", "moon"): 3, ("blue", "tape"): 1}
CONLLU = "".join(
    f"1\t{a}\t{a}\tADJ\t_\t_\t2\tamod\t_\t_\n2\t{n}s\t{n}\tNOUN\t_\t_\t0\troot\t_\t_\n\n" * count
    for (a, n), count in PAIRS.items()
)
WEB = "red\t400\nblue\t300\ntapes\t100\nmoons\t50\nred tapes\t80\nRed Tapes\t20\nblue moons\t5\n"


class Project:
    def __init__(self, client, project, run_jobs):
        self.client, self.base, self.run_jobs = client, f"projects/{project.pk}/", run_jobs

    def upload(self, kind, name, text, /, **fields):
        file = SimpleUploadedFile(name, text.encode())
        return self.post(kind, {"file": file, **fields}, format="multipart")

    def post(self, kind, body, **options):
        answer = self.client.post(f"{self.base}{kind}/", body, **options)
        self.run_jobs()
        return answer.json()

    def run(self, **body):
        body = {"patterns": ['[upos="ADJ"] [upos="NOUN"]'], "sort": "freq", **body}
        if "corpora" not in body:
            body["corpora"] = [self.upload("corpora", "pairs.conllu", CONLLU)["id"]]
        return self.post("runs", {name: value for name, value in body.items() if value})["id"]


@pytest.fixture
def project(api, team, run_jobs):
    return Project(api(team.manager), team.project, run_jobs)


def test_evaluation_against_a_list(project, pages, team):
    run = project.run()
    page = f"/runs/{run}/evaluation/"
    assert "Nothing to compare with yet" in pages(team.manager).get(page).text
    gold = project.upload("word-lists", "g.txt", "Red Tape\nblue moons\nhot <dog>\n", kind="gold")
    url = f"runs/{run}/evaluation/?word_list={gold['id']}"
    result = project.client.get(url).json()
    assert (result["precision"], result["recall"]) == pytest.approx((2 / 4, 2 / 3))
    assert result["average_precision"] == pytest.approx((1 + 2 / 3) / 3)
    assert project.client.get(f"{url}&attested=1").json()["recall"] == 1
    html = pages(team.lexicographer).get(page, {"curve": "pmi"}).text
    assert "2 of 4 candidates are true" in html
    assert html.count("<polyline") == 1
    assert "hot &lt;dog&gt;" in html
    assert project.client.get(f"runs/{run}/evaluation/").status_code == 400


def test_the_web_and_the_command_agree_on_genia(project, tmp_path, capsys):
    genia = shared("data/mwetoolkit-genia")
    corpus, patterns, reference = (
        (genia / f"{name}.xml").read_text(encoding="utf-8")
        for name in ("corpus", "patterns", "reference")
    )
    run = project.run(
        corpora=[project.upload("corpora", "corpus.xml", corpus)["id"]],
        patterns=[patterns],
        key="word",
        by_pos=True,
        keep_case=True,
    )
    gold = project.upload("word-lists", "reference.xml", reference, kind="gold")["id"]
    web = project.client.get(f"runs/{run}/evaluation/", {"word_list": gold}).json()
    assert (web["candidates"], web["true_positives"], web["gold"]) == (2629, 136, 1978)
    options = ["--key=word", "--by-pos", "--keep-case", "--sort=freq", f"--output={tmp_path}/c.tsv"]
    main(["extract", f"{genia}/corpus.xml", "--patterns", f"{genia}/patterns.xml", *options])
    main(["evaluate", f"{tmp_path}/c.tsv", "--gold", f"{genia}/reference.xml", "--json"])
    assert json.loads(capsys.readouterr().out)["rankings"] == web["rankings"]


def test_evaluation_against_decisions_keeps_a_judge_blind(project, api, pages, team):
    run, texts = project.run(), ["red tape", "red wine", "blue moon"]
    campaign = make_campaign(team.manager, [team.ann, team.lexicographer], texts, overlap=2)
    items = {item.text: item.pk for item in campaign.items.all()}
    Judge(api(team.ann), campaign).finish()
    for text, label in zip(texts, ["not", "mwe", "mwe"], strict=True):
        Judge(api(team.manager), campaign).post("decisions/", item=items[text], label=label)
    url = f"runs/{run}/evaluation/?campaign={campaign.pk}"
    seen = api(team.manager).get(url).json()
    assert (seen["candidates"], seen["true_positives"], seen["withheld"]) == (3, 2, 0)
    assert seen["average_precision"] == pytest.approx((1 / 2 + 2 / 3) / 2)
    assert "Ranked high, but rejected" in pages(team.manager).get(f"/runs/{run}/evaluation/").text
    shown = campaign.items.exclude(hidden(team.lexicographer, campaign)).count()
    blind = api(team.lexicographer).get(url).json()
    assert (blind["candidates"], blind["withheld"]) == (shown, 3 - shown) == (0, 3)


def test_a_run_scores_by_a_count_table(project, pages, team):
    table = project.upload("count-tables", "1gms.txt", WEB, name="The Web", words=10_000)["id"]
    described = project.client.get(f"count-tables/{table}/").json()
    assert (described["name"], described["words"], described["lengths"]) == (
        "the_web",
        10_000,
        [1, 2],
    )
    assert "already" in str(project.upload("count-tables", "x.txt", WEB, name="the web"))
    run = project.run(count_tables=[table], measures=["pmi"])
    assert "10,000" in pages(team.manager).get(f"/{project.base}count-tables/").text
    assert project.client.delete(f"count-tables/{table}/").status_code == 204
    best = project.client.get(f"runs/{run}/candidates/?ordering=-pmi_the_web").json()["results"][0]
    assert (best["expression"], best["scores"]["freq_the_web"]) == ("red tape", 100)
    assert best["scores"]["pmi_the_web"] == pytest.approx(math.log2(100 * 10_000 / 400 / 100))
    matrix = project.client.get(f"runs/{run}/matrix/?counts=freq_the_web").json()
    assert [row["total"] for row in matrix["results"]] == [100, 5]


def test_a_faulty_count_table_leaves_nothing(project, team):
    job = project.upload("count-tables", "bad.txt", "a\t1990\t5\t1\na b\t1990\tx\t1\n")["job"]
    assert "bad.txt, line 2" in project.client.get(f"jobs/{job}/").json()["error"]
    assert not CountTable.objects.exists()
    assert not any((team.project.folder / "count-tables").iterdir())


def test_extract_takes_count_files(tmp_path, capsys):
    (tmp_path / "pairs.conllu").write_text(CONLLU)
    (tmp_path / "web.txt").write_text(WEB)
    counts = f"--counts=web={tmp_path}/web.txt"
    main(["extract", f"{tmp_path}/pairs.conllu", "--ngrams=2:2", "--measures=mle", counts])
    header, first = capsys.readouterr().out.splitlines()[:2]
    row = dict(zip(header.split("\t"), first.split("\t"), strict=True))
    assert (row["expression"], row["freq_web"]) == ("red tape", "100")
    assert float(row["mle_web"]) == pytest.approx(100 / 850)


def test_matrix(project, pages, team):
    run = project.run()
    first = project.client.get(f"runs/{run}/matrix/?limit=2").json()
    assert [column["pattern"] for column in first["patterns"]] == ["red N", "blue N"]
    assert [row["counts"] for row in first["results"]] == [[5, 1], [4, 0]]
    assert [row["noun"] for row in project.client.get(first["next"]).json()["results"]] == ["moon"]
    table = b"".join(project.client.get(f"runs/{run}/matrix/tsv/?patterns=blue N")).decode()
    assert table.splitlines()[1].startswith("moon\t3\t3\tblue N")
    page, url = pages(team.manager), f"/runs/{run}/matrix/"
    assert '<td class="num preferred">5</td>' in page.get(url).text
    assert "needs one N" in page.get(url, {"patterns": "blue"}).text
    assert b"".join(page.get(url, {"download": "xlsx"})).startswith(b"PK")


def test_sketch(project, pages, team):
    page, url = pages(team.manager), f"/{project.base}sketch/"
    assert "First, some text" in page.get(url).text
    project.upload("corpora", "pairs.conllu", CONLLU)
    [relation] = project.client.get(f"{project.base}sketch/?lemma=red").json()["relations"]
    assert {each["expression"]: each["freq"] for each in relation["collocates"]} == {
        "red tape": 5,
        "red wine": 4,
    }
    assert 'name="expression" value="red wine"' in page.get(url, {"lemma": "Red"}).text
    assert "does not occur" in page.get(url, {"lemma": "green"}).text
    assert project.client.get(f"{project.base}sketch/?lemma=red&corpus=99").status_code == 400


def test_only_curators_of_the_project_get_in(project, api, pages, team):
    run, table = project.run(), project.upload("count-tables", "web.txt", WEB)["id"]
    paths = [f"runs/{run}/{name}/" for name in ("evaluation", "matrix")]
    paths += [f"{project.base}{name}/" for name in ("sketch", "count-tables")]
    for who, status in [(team.ann, 403), (team.reader, 403), (team.outsider, 404)]:
        answers = [api(who).get(path) for path in [*paths, f"runs/{run}/matrix/csv/"]]
        answers += [pages(who).get(f"/{path}") for path in paths]
        answers += [api(who).delete(f"count-tables/{table}/")]
        answers += [pages(who).post(f"/count-tables/{table}/delete/")]
        assert {answer.status_code for answer in answers} == {status}

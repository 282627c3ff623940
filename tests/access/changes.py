"""The tour's changes. Each takes a `Visitor`, and can be repeated."""

import re
from uuid import uuid4

from tests.access.world import WORDNET
from tests.learning_samples import MODIFIERS, PATTERN, conllu, keystrokes, parallel_lines, sentences

CAMPAIGN = "/api/v1/campaigns/<campaign_id>/"
ENTRY, ENTRY_PAGE = "/api/v1/~/entries/<entry_id>/", "/~/entries/<entry_id>/"
TEAM = {"annotators": ["ann", "bob"], "overlap": 2}
TEXT = "They sold cedar oil to the customer service of a local business, and took off. " * 10


def fresh():
    return f"x{uuid4().hex[:10]}"


def last_number(address):
    return re.findall(r"\d+", address)[-1]


def judge(visit):
    first, second, *_ = visit(f"GET {CAMPAIGN}next/?progress=true", who="ann")["results"]
    answer = {"item": first["item"], "label": "mwe"}
    visit(f"POST {CAMPAIGN}judgements/", answer, who="ann")
    batch = [{"item": second["item"], "label": "not", "key": fresh()}]
    visit(f"POST {CAMPAIGN}judgements/batch/", {"judgements": batch}, who="ann")
    visit("GET /runs/<run_id>/?hide=judged#after a judgement")
    visit("GET /campaigns/<campaign_id>/#after a judgement")


def settle(visit):
    one, two, three, *_ = visit(f"GET {CAMPAIGN}adjudication/")["results"]
    visit(f"POST {CAMPAIGN}items/<item_id>/comments/", {"text": "See."}, item_id=one["item"])
    visit(f"POST {CAMPAIGN}decisions/", {"item": one["item"], "label": "mwe"})
    visit("POST /campaigns/<campaign_id>/items/<item_id>/", {"label": "not"}, item_id=two["item"])
    seen = [{"item": three["item"], "version": three["version"]}]
    visit(f"POST {CAMPAIGN}decisions/accept/", {"items": seen, "label": "not"})


def evaluate_again(visit):
    [item, *_] = visit(f"GET {CAMPAIGN}next/?progress=true", who="ann")["results"]
    visit(f"POST {CAMPAIGN}judgements/", {"item": item["item"], "label": "mwe"}, who="ann")
    visit("GET /runs/<run_id>/evaluation/?against=campaign-<campaign_id>#after a judgement")


def edit(visit):
    senses = [{"definition": "the first"}, {"definition": "the second"}]
    entry = visit("POST /api/v1/~/entries/", {"headword": f"red {fresh()}", "senses": senses})
    own = {"entry_id": entry["id"]}
    visit(f"PATCH {ENTRY}", {"version": 1, "note": "Checked."}, **own)
    visit(f"POST {ENTRY_PAGE}conflict/", {"version": 1, "document": '{"note": "Mine."}'}, **own)
    visit(f"POST {ENTRY}revert/", {"version": 2, "to": 1}, **own)
    visit(f"POST {ENTRY_PAGE}revert/", {"version": 3, "to": 2}, **own)
    visit(f"POST {ENTRY_PAGE}delete/", {"version": 4}, **own)
    visit(f"POST {ENTRY_PAGE}restore/", **own)
    visit(f"DELETE {ENTRY}", **own)
    version = visit(f"POST {ENTRY}restore/", **own)["version"]
    moved = {"version": version, "senses": [entry["senses"][1]["id"]]}
    twin = visit(f"POST {ENTRY}split/", moved, **own)["id"]
    visit("POST /api/v1/~/entries/homographs/", {"ids": [entry["id"], twin]})
    visit("POST /api/v1/~/entries/bulk/", {"ids": [entry["id"], twin], "status": "draft"})
    visit("POST /~/entries/bulk/", {"id": [entry["id"], twin], "set": "status\tapproved"})
    visit(f"POST {ENTRY}merge/", {"ids": [twin]}, **own)
    visit(f"POST {ENTRY}matches/", {"expression": "red herring", "same": False}, **own)
    visit(f"POST {ENTRY}comments/", {"text": "Checked."}, **own)
    visit(f"POST {ENTRY_PAGE}comment/", {"text": "Agreed."}, **own)
    visit(f"POST {ENTRY_PAGE}assign/", {"assignee": "lexicographer"}, **own)
    visit("POST /~/entries/add/", {"headword": f"blue {fresh()}"})
    visit("GET /runs/<run_id>/#after an edit")
    visit("GET /runs/<run_id>/matches/#after an edit")
    visit("GET /~/lexicon/checks/#after an edit")
    visit("GET /~/releases/<name>/differences/#after an edit")
    visit("POST /~/identify/#after an edit", {"text": TEXT})


def try_out(visit):
    visit("POST /api/v1/~/identify/", {"text": TEXT})
    visit("POST /~/identify/", {"text": TEXT})
    visit("POST /~/patterns/preview/", {"patterns": PATTERN, "corpora": visit.ids["corpus_id"]})


def rename(visit):
    visit("PATCH /api/v1/~/", {"name": fresh()})
    visit("PATCH /api/v1/corpora/<corpus_id>/", {"name": "Corpus"})
    visit("PATCH /api/v1/runs/<run_id>/", {"name": fresh()})
    visit("POST /runs/<run_id>/rename/", {"name": fresh()})
    visit(f"PATCH {CAMPAIGN}", {"name": fresh()})
    visit(f"POST {CAMPAIGN}guidelines/", {"text": fresh()})
    visit("PATCH /api/v1/~/lexicon/", {"title": fresh()})


def administer(visit):
    visit("POST /account/email/", {"email": ""})
    for remove in ("DELETE /api/v1/tokens/<token_id>/", "POST /account/tokens/<token_id>/revoke/"):
        visit(remove, token_id=visit("POST /api/v1/tokens/", {"name": fresh()})["id"])
    invitation = "~/invitations/<invitation_id>/"
    for remove in (f"DELETE /api/v1/{invitation}", f"POST /{invitation}revoke/"):
        link = visit("POST /api/v1/~/invitations/", {"role": "reader"})
        visit("GET /welcome/<secret>/", who="anonymous", secret=link["url"].split("/")[-2])
        visit(remove, invitation_id=visit("GET /api/v1/~/invitations/")["results"][-1]["id"])
    guest, member = {"username": "outsider", "role": "reader"}, "/api/v1/~/members/<username>/"
    for remove in (f"DELETE {member}", "POST /~/team/remove/"):
        visit("POST /api/v1/~/members/", guest)
        visit(f"PATCH {member}", {"role": "annotator"}, username="outsider")
        visit("POST /~/team/role/", guest)
        visit(f"POST {member}password-reset/", username="outsider")
        visit(remove, guest, username="outsider")
    visit("POST /~/patterns/", {"patterns": PATTERN, "pattern_name": "Kept"})
    for remove in ("DELETE /api/v1/patterns/<pattern_id>/", "POST /patterns/<pattern_id>/delete/"):
        saved = visit("POST /api/v1/~/patterns/", {"name": fresh(), "text": PATTERN})
        visit(remove, pattern_id=saved["id"])


def plan(visit):
    """New work from the project's own run and corpus."""
    top = {"run": visit.ids["run_id"], "top": 20}
    made = visit("POST /api/v1/~/campaigns/", {"name": "N", "labels": ["a", "b"], **TEAM, **top})
    own = {"campaign_id": made["id"]}
    visit(f"POST {CAMPAIGN}items/", top, **own)
    visit(f"POST {CAMPAIGN}rounds/close/", **own)
    visit(f"POST {CAMPAIGN}rounds/", **own)
    visit(f"DELETE {CAMPAIGN}", **own)
    table = {"file": ("votes.csv", "item,ann,bob\nred tape,yes,no\ncold feet,no,no\n")}
    made = visit("POST /api/v1/~/campaigns/import/", files=table)
    visit("POST /campaigns/<campaign_id>/delete/", campaign_id=made["id"])
    text = {"name": "N", "kind": "sentence", "corpus": visit.ids["corpus_id"], "size": 20}
    own = {"campaign_id": visit("POST /api/v1/~/campaigns/text/", text | TEAM)["id"]}
    visit(f"POST {CAMPAIGN}sentences/", {"size": 20}, **own)
    visit(f"DELETE {CAMPAIGN}", **own)
    uses = {"corpus": visit.ids["corpus_id"], "size": 2}
    visit("POST /api/v1/campaigns/<occurrence_campaign_id>/occurrences/", uses)
    visit("POST /api/v1/~/releases/", {"name": (name := fresh())})
    visit("PATCH /api/v1/~/releases/<name>/", {"published": True}, name=name)


def upload(visit):
    """Small files, whose jobs take no time worth measuring."""
    gold = {"file": ("gold.txt", "cedar oil\namber salt\n")}
    visit("POST /api/v1/~/word-lists/preview/", {"kind": "gold"}, files=gold)
    visit("POST /~/lists/preview/", {"kind": "gold"}, files=gold)
    corpus = visit("POST /api/v1/~/corpora/", files={"file": ("s.conllu", conllu(sentences()))})
    own = {
        "corpus_id": visit("POST /api/v1/corpora/<corpus_id>/reread/", corpus_id=corpus["id"])["id"]
    }
    counts = {"file": (f"{fresh()}.txt", "oil\t9\ncedar\t7\ncedar oil\t5\n")}
    source, target = parallel_lines()
    parallel = {"source": ("en.txt", source), "target": ("fr.txt", target)}
    run = {"corpora": [own["corpus_id"]], "patterns": [PATTERN]}
    for things, page, name, body, files in [
        ("word-lists", "lists", "word_list_id", {"kind": "gold"}, gold),
        ("count-tables", "count-tables", "count_table_id", {}, counts),
        ("taggers", "taggers", "tagger_id", {"corpus": own["corpus_id"]}, {}),
        ("studies", "studies", "study_id", {"method": "translations"}, parallel),
        ("runs", "runs", "run_id", run, {}),
    ]:
        for remove in (f"DELETE /api/v1/{things}/<{name}>/", f"POST /{page}/<{name}>/delete/"):
            made = visit(f"POST /api/v1/~/{things}/", body, files=files)
            visit(remove, **{name: made["id"]})
    visit("POST /api/v1/jobs/<job_id>/cancel/", job_id=corpus["job"])
    visit("POST /jobs/<job_id>/cancel/", job_id=corpus["job"])
    visit("DELETE /api/v1/corpora/<corpus_id>/", **own)
    made = visit("POST /api/v1/~/imports/", files={"file": ("g.csv", f"headword\nold {fresh()}\n")})
    visit("POST /api/v1/imports/<import_id>/apply/", import_id=made["id"])
    visit("DELETE /api/v1/imports/<import_id>/", import_id=made["id"])
    visit("POST /api/v1/~/wordnets/", files={"file": ("w.xml", WORDNET.replace('"t"', '"new"'))})
    newest = max(each["id"] for each in visit("GET /api/v1/~/wordnets/")["results"])
    visit("DELETE /api/v1/wordnets/<wordnet_id>/", wordnet_id=newest)
    visit("POST /api/v1/~/typists/", {"consent": True}, files={"files": ("k.csv", keystrokes())})
    visit("DELETE /api/v1/~/typists/?name=Ada")
    visit("POST /~/research/typing/delete/", {"name": "Ben"})


def start_afresh(visit):
    """What is done to a whole project, on a new one."""
    own = {"project_id": visit("POST /api/v1/projects/", {"name": "N", "language": "en"})["id"]}
    visit("POST /api/v1/~/archive/", **own)
    archive = visit("GET /api/v1/~/archive/", **own)
    copy = visit("POST /api/v1/projects/import/", files={"file": ("p.zip", archive)})
    visit("GET /projects/import/<job_id>/", job_id=copy["job"])
    files = {"file": ("s.conllu", conllu(sentences()))}
    corpus = visit("POST /api/v1/~/corpora/", files=files, **own)["id"]
    run = visit("POST /api/v1/~/runs/", {"corpora": [corpus], "patterns": [PATTERN]}, **own)["id"]
    files = {"file": ("gold.txt", "\n".join(f"{word} oil" for word in MODIFIERS))}
    gold = visit("POST /api/v1/~/word-lists/", {"kind": "gold"}, files=files, **own)["id"]
    visit("POST /api/v1/runs/<run_id>/ranker/", {"gold": gold}, run_id=run)
    visit("GET /api/v1/runs/<run_id>/ranker/file/", run_id=run)
    visit("DELETE /api/v1/~/", **own)
    visit("DELETE /api/v1/~/", project_id=copy["id"])


def ask_for_samples(visit):
    visit("POST /sample-project/")
    own = {"project_id": last_number(visit.location)}
    visit("GET /~/sample/", **own)
    visit("DELETE /api/v1/~/", **own)
    visit("DELETE /api/v1/~/", project_id=visit("POST /api/v1/sample-project/", wait=False)["id"])


EVERYDAY = [judge, settle, evaluate_again, edit, try_out, rename, administer]
OCCASIONAL = [plan, upload, start_afresh, ask_for_samples]

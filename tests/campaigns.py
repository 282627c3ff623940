"""Campaigns for tests and benchmarks, on made-up evidence that needs no corpus."""

from annotation.rules.schemes import Label
from annotation.services.campaigns import Setup, campaign_create
from annotation.services.sources import Choice, Draft

WORDS = ["amber", "brass", "cedar", "delta", "ember", "flint", "grove", "haven", "ivory", "jetty"]


def plain_labels(names):
    return [Label(name, admits=n == 0) for n, name in enumerate(names)]


def phrase(number):
    return " ".join(WORDS[int(digit)] for digit in f"{number:02d}")


def evidence(text, examples=5):
    sentences = [
        {
            "text": f"😀 We saw the {text} on day {day}.",
            "spans": [[13, 13 + len(text)]],
            "corpus": "Diary",
            "document": f"day-{day}",
            "sentence": day,
            "words": list(range(4, 4 + len(text.split()))),
        }
        for day in range(examples)
    ]
    variant = {"form": text, "count": 5, "words": text.split(), "gap": 0}
    return {
        "expression": text,
        "form": text,
        "pos": " ".join("NOUN" for _ in text.split()),
        "freq": 5,
        "components": [{"lemma": word, "upos": "NOUN"} for word in text.split()],
        "variants": [variant | {"order": list(range(len(text.split())))}],
        "corpora": {"Diary": 5},
        "examples": sentences,
        "longer": [{"expression": f"old {text}", "form": f"old {text}", "freq": 2, "share": 0.4}],
        "shorter": [],
    }


def choice_of(texts):
    return Choice("list", "A list", [Draft(text, text, content=evidence(text)) for text in texts])


def make_campaign(by, annotators, items=6, labels=("mwe", "not"), **settings):
    texts = [phrase(n) for n in range(items)] if isinstance(items, int) else items
    names = [member.user.username for member in annotators]
    labels = () if "template" in settings else plain_labels(labels)
    setup = Setup("Study", names, labels=labels, **settings)
    return campaign_create(by=by, setup=setup, source=choice_of(texts))


class Judge:
    """One member's calls to one campaign's API."""

    def __init__(self, client, campaign):
        self.client, self.base = client, f"campaigns/{getattr(campaign, 'pk', campaign)}/"

    def get(self, path, status=200, **query):
        response = self.client.get(self.base + path, query)
        assert response.status_code == status, response.content
        return response.json()

    def post(self, path, status=201, **body):
        response = self.client.post(self.base + path, body)
        assert response.status_code == status, response.content
        return response.json()

    def all(self, path, **query):
        page = self.get(path, limit=1000, **query)
        assert page["next"] is None
        return page["results"]

    def next(self, **query):
        return [each["item"] for each in self.get("next/", **query)["results"]]

    def judge(self, item, label, status=201, **more):
        return self.post("judgements/", status, item=item, label=label, **more)

    def act(self, action, item, status=201):
        return self.post("judgements/", status, item=item, action=action)

    def finish(self, label=lambda item: "mwe"):
        done = []
        while items := self.next():
            for item in items:
                self.judge(item, label(item))
            done += items
        return done

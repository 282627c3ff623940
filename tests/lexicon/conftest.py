import pytest
from django.core.files.uploadedfile import SimpleUploadedFile


class LexiconApi:
    """The calls that most tests make on the team's project, as its lexicographer."""

    def __init__(self, client, project, run_jobs):
        self.client, self.base, self.run_jobs = client, f"projects/{project.pk}/", run_jobs

    def call(self, method, path, data=None, expect=None, **options):
        response = getattr(self.client, method)(self.base + path, data, **options)
        assert response.status_code == expect if expect else response.status_code < 300, (
            response.content
        )
        return response.json() if response.content else None

    def get(self, path, **query):
        return self.call("get", path, query)

    def add(self, headword, **content):
        return self.call("post", "entries/?homograph=true", {"headword": headword, **content})

    def edit(self, entry, expect=200, **changes):
        changes = {"version": entry["version"], **changes}
        return self.call("patch", f"entries/{entry['id']}/", changes, expect)

    def entries(self, **query):
        return self.get("entries/", **query)["results"]

    def headwords(self, **query):
        return [entry["headword"] for entry in self.entries(**query)]

    def export(self, format_name, **query):
        response = self.client.get(f"{self.base}export/{format_name}/", query)
        assert response.status_code == 200, response.content
        return b"".join(response.streaming_content)

    def upload(self, path, content, name, **fields):
        file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
        started = self.call("post", path, {"file": file, **fields}, 202, format="multipart")
        self.run_jobs()
        return started | {"job": self.client.get(f"jobs/{started['job']}/").json()}

    def import_(self, content, name="glossary.csv", apply=True, **fields):
        """Returns the import's counts that are not zero."""
        started = self.upload("imports/", content, name, apply=apply, **fields)
        assert started["job"]["state"] == "done", started["job"]
        self.last_import = self.client.get(f"imports/{started['id']}/").json()
        return {name: n for name, n in self.last_import["summary"]["counts"].items() if n}


@pytest.fixture
def lexicon_for(api, run_jobs):
    return lambda member: LexiconApi(api(member), member.project, run_jobs)


@pytest.fixture
def lexicon(team, lexicon_for):
    return lexicon_for(team.lexicographer)

import pytest
from playwright.sync_api import expect

from tests.documents import as_pdf
from tests.learning_samples import conllu, sentences, upload

DROP = """(files) => {
  const data = new DataTransfer();
  for (const [name, bytes] of files) data.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer: data, bubbles: true }));
}"""


@pytest.fixture
def submit(run_jobs):
    """Press a button that starts a job, and do the job once its progress shows."""

    def press(tab, name):
        tab.get_by_role("button", name=name).click()
        expect(tab.get_by_text("Waiting its turn")).to_be_visible()
        run_jobs()

    return press


def drop(tab, files):
    tab.evaluate(DROP, [[name, list(content)] for name, content in files.items()])


def test_dropped_files_become_a_corpus_that_says_what_was_left_out(browse, team, submit):
    tab = browse(team.manager, f"/projects/{team.project.pk}/corpora/")
    drop(tab, {"cats.txt": b"Black cats purr.", "scan.pdf": as_pdf([[]]), "wrong.txt": b"No."})
    tab.get_by_role("listitem").filter(has_text="wrong.txt").get_by_role("button").click()
    submit(tab, "Upload")
    expect(tab.get_by_role("heading", name="cats and 1 more file")).to_be_visible()
    expect(tab.get_by_text("this PDF holds no text")).to_be_visible()
    expect(tab.get_by_text("Black cats purr.")).to_be_visible()


def test_a_malformed_file_is_explained_beside_the_form(browse, team, submit):
    tab = browse(team.manager, f"/projects/{team.project.pk}/corpora/")
    drop(tab, {"bad.conllu": b"# sent_id = 1\n1\tshort\n"})
    submit(tab, "Upload")
    expect(tab.get_by_role("alert").filter(has_text="bad.conllu, line 2")).to_be_visible()


def test_columns_are_assigned_and_tags_mapped(browse, team, submit):
    tab = browse(team.manager, f"/projects/{team.project.pk}/corpora/")
    drop(tab, {"pl.vert": b"<s>\nludzie\tsubst\tczlowiek\n</s>\n"})
    submit(tab, "Upload")
    tab.get_by_role("link", name="Map them").click()
    tab.get_by_label("Column 3").select_option("lemma")
    tab.get_by_label("subst").select_option("NOUN")
    submit(tab, "Read again")
    expect(tab.locator(".analysis li")).to_have_text("ludzieczlowiekNOUN")


def test_a_list_is_previewed_before_it_is_imported(browse, team, submit):
    tab = browse(team.manager, f"/projects/{team.project.pk}/lists/")
    content = b"Term;Synonym\nred tape;paper trails\n"
    file = {"name": "terms.csv", "mimeType": "text/csv", "buffer": content}
    tab.get_by_label("File").set_input_files(file)
    tab.get_by_label("The expressions are in").select_option("Synonym")
    expect(tab.get_by_role("cell", name="paper trail", exact=True)).to_be_visible()
    assert not team.project.word_lists.exists()
    submit(tab, "Import 1 line")
    expect(tab.get_by_role("rowheader", name="paper trails")).to_be_visible()


def test_a_job_that_ends_does_not_wipe_the_next_upload(team, api, browse, run_jobs):
    base = f"projects/{team.project.pk}/corpora/"
    api(team.manager).post(base, {"file": upload("a.conllu", conllu(sentences()))}, "multipart")
    tab = browse(team.manager, f"/{base}")
    tab.get_by_label("Name", exact=True).fill("The next one")
    run_jobs()
    expect(tab.get_by_role("link", name="Show the result")).to_be_visible()
    expect(tab.get_by_label("Name", exact=True)).to_have_value("The next one")

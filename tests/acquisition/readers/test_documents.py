import gzip
import io
import json
import textwrap
import zipfile

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquisition.readers import sources
from acquisition.readers.documents.layout import paragraphs_of
from tests.documents import as_docx, as_pdf, read, sentences, typeset, zipped
from workspace.errors import InputError
from workspace.tables import write_table

PARAGRAPHS = [
    "Natural selection",
    "The café’s naïve owner had noticed that variations accumulate in domesticated animals, "
    "and that Mr. Darwin explained their inheritance by a well-known principle. Nobody in the "
    "neighbourhood contradicted him, although several of the customers understood nothing.",
    "Geographical distribution supplied further illustrations, because the inhabitants of "
    "separate islands resemble each other without being identical in their structure.",
]
PLAIN = "\n\n".join(PARAGRAPHS)
HTML = "".join(f"<p>{text.replace('owner', '<b>own</b>er')}</p>" for text in PARAGRAPHS)
ODT = "".join(f"<t:p>{text}</t:p>" for text in PARAGRAPHS)
PAGES = typeset(PARAGRAPHS, "THE ORIGIN OF SPECIES", width=50, height=3)
FILES = {
    "wrapped": "\n\n".join(textwrap.fill(text, 60) for text in PARAGRAPHS),
    "windows-1252": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": PLAIN.encode("utf-16"),
    "decomposed": PLAIN.replace("é", "e\u0301").replace("animals", "ani\xadmals"),
    "pages": "\f".join(map("\n".join, PAGES)),
    "pdf": as_pdf(PAGES),
    "docx": as_docx(PARAGRAPHS),
    "odt": zipped({"mimetype": "text", "content.xml": f'<t:d xmlns:t="urn:t">{ODT}</t:d>'}),
    "markdown": f"# {PLAIN}\n\n```\nx = 1\n```\n".replace(
        "islands", "[islands](https://a.example)"
    ),
    "html": "<!doctype html><title>Site</title><nav>Our menu</nav><ul><li><a href='/'>Home</a></ul>"
    f"{HTML}<script>var x</script><footer>All rights reserved</footer>",
    "csv": b"".join(write_table(["id", "text"], enumerate(PARAGRAPHS), "csv")),
    "xlsx": b"".join(write_table(["id", "Abstract"], enumerate(PARAGRAPHS), "xlsx")),
    "jsonl": "\n".join(json.dumps({"n": 1, "text": text}) for text in PARAGRAPHS),
    "json": json.dumps([{"said": text, "by": "ann"} for text in PARAGRAPHS], indent=1),
    "gzip": gzip.compress(as_docx(PARAGRAPHS)),
    "zip": zipped({"../a/b.txt.gz": gzip.compress(PLAIN.encode()), "__MACOSX/._b": b"\0"}),
}


@pytest.mark.parametrize("format", FILES)
def test_every_format_gives_the_sentences_of_the_plain_text(tmp_path, format):
    expected = sentences(read(tmp_path / "plain", PLAIN, language="en")[0])
    words, report = read(tmp_path / "nameless", FILES[format], language="en")
    assert len(expected) == 4
    assert (sentences(words), report.notes()) == (expected, [])
    assert {path.name for path in tmp_path.rglob("*")} == {"plain", "nameless"}


def test_lines_that_are_not_wrapped_stay_apart(tmp_path):
    words, _ = read(tmp_path / "t", "hot dog stand\nred tape\nhot dog\nbig red tape dispenser\n")
    assert len(sentences(words)) == 4


def test_a_hyphen_at_a_line_end_stays_if_it_belongs_to_the_word(tmp_path):
    text = "A well-\nknown natu-\nralist saw Anglo-\nSaxon co-\noperation. He liked co-operation."
    words, _ = read(tmp_path / "t", text)
    assert sentences(words)[0] == "A well-known naturalist saw Anglo-Saxon co-operation ."


@given(st.text("ab A.-\n", max_size=200))
def test_unwrapping_loses_no_letters(text):
    assert "".join(filter(str.isalpha, "".join(paragraphs_of([text])))) == "".join(
        filter(str.isalpha, text)
    )


def test_sentences_know_their_documents(tmp_path):
    files = {"b/one.txt": "Cats purr.", "two.csv": "id,text\nx7,Dogs bark.\n"}
    words, _ = read(tmp_path / "all.zip", zipped(files))
    documents = words["document"].unique(maintain_order=True).to_list()
    assert documents == ["all.zip/b/one.txt", "all.zip/two.csv, x7"]


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)}) if depth else "Cats purr."


BAD = {
    "scan.pdf": (as_pdf([[], []]), "holds no text, only pictures"),
    "cut.pdf": (b"%PDF-1.4 and no more", "PDF is damaged"),
    "cut.gz": (gzip.compress(PLAIN.encode())[:-20], "damaged or cut short"),
    "cut.docx": (as_docx(PARAGRAPHS)[:500], "damaged"),
    "empty.txt": (b" \n", "empty"),
    "photo.png": (b"\x89PNG\r\n", "a picture"),
    "noise.bin": (bytes(range(32)) * 9, "not a text file"),
    "old.doc": (b"\xd0\xcf\x11\xe0", "save it as DOCX"),
    "blob.txt": (b"Good start. " * 3000 + b"x" * 6000, "over 5,000 characters"),
    "two.csv": (b"a,b\none two,three four\n", "name the column"),
    "bad.jsonl": (b'{"text": "Fine."}\n{"text": }\n', "line 2: this is not valid JSON"),
    "deep.html": (b"<html>" + b"<div>" * 400 + b"Text.", "nested over"),
    "palavras.txt": (b"e \t[e] <co> KC @CO  #4->6\n", "PALAVRAS"),
    "deep.zip": (nested(6), "nested 3 deep"),
    "late.vert": (b"a\tNN\n.\t.\n" * 50 + b"a\tNN\tx\n", "line 101"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused_alone_and_left_out_whole_among_others(tmp_path, name):
    content, cause = BAD[name]
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(tmp_path / name, content)
    (tmp_path / "good.txt").write_text("Cats purr.")
    words, report = read(tmp_path)
    assert sentences(words) == ["Cats purr ."]
    assert [name in error.file for error in report.left_out] == [True]


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a": data})])
def test_unpacking_stops_at_its_limit(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(sources, "MAX_DOCUMENT_BYTES", 10**5)
    with pytest.raises(InputError, match="unpacks to more than"):
        read(tmp_path / "a", pack(b"a\tNN\n" * 10**6))


def test_an_archive_of_too_many_files_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_ARCHIVE_FILES", 2)
    with pytest.raises(InputError, match="may hold 2 files"):
        read(tmp_path / "a", zipped(dict.fromkeys("abc", "Cats purr.")))


def test_duplicates_and_retweets_can_be_left_out(tmp_path):
    text = "Cats purr.\n\nDogs bark.\n\nCats purr.\n\nRT @ann: Dogs bark."
    words, report = read(tmp_path / "t", text, drop_duplicates=True)
    assert (sentences(words), report.duplicates) == (["Cats purr .", "Dogs bark ."], 2)


def test_a_footnotes_mark_in_a_pdf_is_not_part_of_its_word(tmp_path):
    pdf = as_pdf([["They cut red tape^1^ and studied COVID19 in depth.^23^ It took 4 m^2^ more."]])
    assert sentences(read(tmp_path / "a.pdf", pdf)[0]) == [
        "They cut red tape and studied COVID19 in depth .",
        "It took 4 m2 more .",
    ]


def test_hidden_text_in_word_is_left_out(tmp_path):
    document, stream = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph("They took")
    paragraph.add_run(" a note to self").font.hidden = True
    paragraph.add_run(" off.").font.hidden = False
    document.save(stream)
    assert sentences(read(tmp_path / "a.docx", stream.getvalue())[0]) == ["They took off ."]


def test_hidden_text_in_opendocument_is_left_out(tmp_path):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "style", "text")
    )
    content = (
        f"<office:document-content {spaces}>"
        '<style:style style:name="T1"><style:text-properties text:display="none"/></style:style>'
        '<text:p>They took<text:span text:style-name="T1"> a note to self</text:span>'
        '<text:span text:style-name="T2"> off.</text:span></text:p></office:document-content>'
    )
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.text")
        package.writestr("content.xml", content)
    assert sentences(read(tmp_path / "a.odt", stream.getvalue())[0]) == ["They took off ."]

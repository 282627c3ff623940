import re

import pytest

from phrasewright.cli import main
from tests.documents import as_docx, as_pdf, typeset
from tests.support import shared


def top_terms(path, output, count=20):
    main(["extract", str(path), "--preset", "noun-terms", "-o", str(output)])
    lines = output.read_text(encoding="utf-8").splitlines()
    return [line.partition("\t")[0] for line in lines[1 : count + 1]]


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    path = shared("data/books-en/origin-of-species.txt")
    return path.read_text(encoding="utf-8"), top_terms(path, tmp_path_factory.mktemp("o") / "top")


def test_darwin_s_terms_lead(origin):
    assert {"natural selection", "organic being"} <= set(origin[1][:5])


@pytest.mark.parametrize("format", ["docx", "pdf", "cp1252"])
def test_other_formats_of_the_book_give_the_same_top_twenty(origin, tmp_path, format):
    text, expected = origin
    paragraphs = [" ".join(part.split()) for part in text.split("\n\n") if part.strip()]
    if format == "cp1252":
        data = re.sub(r'"(?=\w)', "“", text).replace('"', "”").replace("'", "’").encode(format)
    elif format == "docx":
        data = as_docx(paragraphs)
    else:
        data = as_pdf(typeset(paragraphs, "Charles Darwin: Collected Works"))
    (tmp_path / "book").write_bytes(data)
    assert top_terms(tmp_path / "book", tmp_path / "top") == expected


def test_german_terms_include_one_word_compounds(tmp_path):
    text = "Die private Krankenversicherung zahlt. Jede Versicherung hilft den Kranken. " * 3
    (tmp_path / "text").write_text(text, encoding="utf-8")
    terms = top_terms(tmp_path / "text", tmp_path / "top")
    assert sorted(terms) == ["krankenversicherung", "privat krankenversicherung"]

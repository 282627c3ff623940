import gzip
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquisition.corpus.tokens import Token
from annotation.spans.cupt import HEADER, lines_of, parse, read_cupt, rewrite, sources_of
from annotation.spans.handover import Marked, Origin, hand_over
from annotation.spans.span import Span, codes_of, spans_of
from tests.learning_samples import index_of
from tests.support import shared
from workspace.errors import InputError

PUBLISHED = {
    "parseme-1.1-en/train.cupt.gz": (3471, 331),
    "parseme-1.1-fr/dev.cupt.gz": (2236, 629),
    "parseme-1.2-ga/train.cupt": (257, 100),
    "parseme-1.2-ga/dev.cupt": (322, 126),
    "streusle/streusle-train.cupt.gz": (2725, 2448),
    "streusle/streusle-dev.cupt": (554, 287),
}
CONLLU = (
    "# newdoc\n# text = du pain\n"
    "1-2\tdu\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tde\tde\tADP\t_\t_\t3\tcase\t_\t_\n"
    "2\tle\tle\tDET\t_\t_\t3\tdet\t_\t_\n"
    "2.1\tvide\t_\t_\t_\t_\t_\t_\t3:dep\t_\n"
    "3\tpain\tpain\tNOUN\t_\t_\t0\troot\t_\tX=\u2028y\n\n"
    "0.1\tvide\t_\t_\t_\t_\t_\t_\t1:dep\t_\n"
    "1\t#\t#\tSYM\t_\t_\t0\troot\t_\t_\n\n"
)


def rewritten(path, spans):
    remaining = iter(spans)
    lines = (line for source in sources_of(path) for line in lines_of(source))
    return "".join(rewrite(lines, lambda: next(remaining))).encode()


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_blanked_file_gets_its_annotations_back_and_nothing_else_changes(name, tmp_path):
    path = shared(f"data/{name}")
    original = gzip.decompress(path.read_bytes()) if name.endswith("gz") else path.read_bytes()
    spans = [sentence.spans for sentence in read_cupt(path)]
    assert (len(spans), sum(map(len, spans))) == PUBLISHED[name]

    def blanked(data):
        return re.sub(rb"(?m)^(\d[^\n]*\t)[^\t\r\n]*", rb"\1_", data)

    (tmp_path / "blank.cupt").write_bytes(blanked(original))
    assert rewritten(path, [None] * len(spans)) == blanked(original)
    (tmp_path / "again.cupt").write_bytes(again := rewritten(tmp_path / "blank.cupt", spans))
    assert [sentence.spans for sentence in read_cupt(tmp_path / "again.cupt")] == spans
    assert blanked(again) == blanked(original)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_conllu_gains_a_column_and_an_unread_sentence_is_not_called_empty(end, tmp_path):
    (tmp_path / "a.conllu").write_bytes(("\ufeff" + CONLLU.replace("\n", end)).encode())
    lines = rewritten(tmp_path / "a.conllu", [[Span((0, 2), "a b")], None]).decode().split(end)
    assert lines[0] == HEADER
    cells = [line.rpartition("\t")[2] for line in lines if "\t" in line]
    assert cells == ["*", "1:a_b", "*", "*", "1", "_", "_"]
    assert [line.rpartition("\t")[0] or line for line in lines[1:]] == CONLLU.split("\n")


def test_an_index_is_written_with_the_column_that_its_file_would_gain(tmp_path):
    words = [Token("de", surface="du"), Token("le", surface=""), Token("pain")]
    origin = Origin(index_of([words] * 3, tmp_path))
    spans = [[Span((0, 2), "NID"), Span((1, 2))], [], None]
    written = b"".join(hand_over(origin, map(Marked, spans), "cupt"))
    assert written.count(b"\n1-2\tdu\t") == 3
    (tmp_path / "blank.cupt").write_bytes(re.sub(rb"\t[^\t\n]*\n", b"\t_\n", written))
    assert rewritten(tmp_path / "blank.cupt", spans) == written


def test_declared_columns_are_followed():
    lines = ["# global.columns = ID FORM PARSEME:MWE NOTE\n", "1\ta\t1:X\tn\n", "2\tb\t1\tn\n"]
    assert next(parse(lines, "f")).spans == [Span((0, 1), "X")]
    assert list(rewrite(lines, list))[1:] == ["1\ta\t*\tn\n", "2\tb\t*\tn\n"]
    assert next(rewrite(["# global.columns = ID FORM\n", "1\ta\n"], list)).endswith("PARSEME:MWE\n")


def test_an_empty_last_column_is_unread():
    lines = ["# global.columns = ID FORM PARSEME:MWE\n", "1\ta\t\n"]
    assert next(parse(lines, "f")).spans is None
    assert list(rewrite(lines, list))[1] == "1\ta\t*\n"


@given(st.lists(st.tuples(st.sets(st.integers(0, 7), min_size=1), st.sampled_from(["VID", "é"]))))
def test_any_overlapping_spans_survive_their_codes(drawn):
    spans = [Span(tuple(sorted(words)), category) for words, category in drawn]
    codes = codes_of(spans)
    assert spans_of([codes.get(word, "*") for word in range(8)]) == spans


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("2\tb\tVID", "PARSEME:MWE is “VID”"),
        ("2\tb", "expected 3 columns"),
        ("3\tb\t*", "ID 3 where 2 was expected"),
    ],
)
def test_a_fault_is_named_with_its_line(line, cause):
    with pytest.raises(InputError, match=f"f, line 3: .*{cause}"):
        list(parse(["# global.columns = ID FORM PARSEME:MWE", "1\ta\t*", line], "f"))

import pytest

from acquisition.readers import lines
from tests.documents import read, sentences
from tests.support import shared
from workspace.errors import InputError

WORDS = [("Dogs", "dog", "NNS"), ("are", "be", "VBP"), ("loyal", "loyal", "JJ"), (".", ".", ".")]


def rows(layout, separator="\n"):
    return separator.join(layout.format(*word, n=n) for n, word in enumerate(WORDS, 1)) + "\n"


FILES = {
    "cwb": "<text>\n" + ("<s>\n" + rows("{0}\t{2}\t{1}") + "</s>\n") * 2 + "</text>\n",
    "sketch engine": "<doc>\n" + ('<s n="1">\n' + rows("{0}\t{2}\t{1}-n") + "</s>\n") * 2,
    "pwac": ("<s>\n" + rows("{0}\t{1}\t{2}\t{n}\t0\tROOT") + "</s>\n") * 2,
    "treetagger": rows("{0}\t{2}\t{1}") * 2,
    "blank lines": (rows("{0}\t{1}\t{2}") + "\n") * 2,
    "spreadsheet": '"token"\t"lemma"\t"POS"\n' + rows('"{0}"\t"{1}"\t"{2}"') * 2,
    "moses": rows("{0}|{1}|{2}|root:0", " ") * 2,
    "moses, tag first": rows("{0}|{2}|{1}", " ") * 2,
    "conll-x": (rows("{n}\t{0}\t{1}\t{2}\t{2}\t_\t0\tROOT\t_\t_") + "\n") * 2,
    "conll-u without upos": (rows("{n}\t{0}\t{1}\t_\t{2}\t_\t_\t_\t_\t_") + "\n") * 2,
    "mwetoolkit": "<corpus>"
    + ("<s>" + rows('<w surface="{0}" lemma="{1}" pos="{2}"/>') + "</s>") * 2
    + "</corpus>",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("format", FILES)
def test_each_format_is_recognised_and_gets_universal_tags(tmp_path, format, encoding):
    words, report = read(tmp_path / "corpus", FILES[format].replace("\n", "\r\n").encode(encoding))
    assert sentences(words) == ["Dogs are loyal ."] * 2
    assert sentences(words, "lemma") == ["dog be loyal ."] * 2
    assert sentences(words, "upos") == ["NOUN AUX ADJ PUNCT"] * 2
    assert sentences(words, "xpos") == ["NNS VBP JJ ."] * 2
    assert (report.tag_map, report.notes()) == ("penn", [])


@pytest.mark.parametrize("size", [7, 40, 100])
def test_sentences_and_documents_survive_the_cuts_between_chunks(tmp_path, monkeypatch, size):
    body = "<s>\n" + rows("{0}\t{2}\t{1}") + "</s>\n"
    text = "".join(f'<doc id="{name}">\n{body * 30}</doc>\n' for name in "ab")
    monkeypatch.setattr(lines, "CHUNK_CHARACTERS", size + 100)
    words, _ = read(tmp_path / "c.vert", text)
    assert sentences(words) == ["Dogs are loyal ."] * 60
    assert words["document"].to_list() == ["a"] * 120 + ["b"] * 120


def test_glue_entities_and_unknown_lemmas(tmp_path):
    text = "<s>\nR&amp;D\tNN\t<unknown>\n<g/>\n,\t,\t,\nsaws\tNNS\tsaw|see\n#\t#\t#\n</s>\n"
    words, _ = read(tmp_path / "c", text)
    assert words.select("word", "lemma", "space_after").rows() == [
        ("R&D", None, False),
        (",", ",", True),
        ("saws", "saw", True),
        ("#", "#", True),
    ]


def test_columns_can_be_assigned(tmp_path):
    text = rows("x\t{2}\t{0}")
    words, report = read(tmp_path / "c", text, vertical_columns=["ignore", "xpos", "word"])
    assert sentences(words) == ["Dogs are loyal ."]
    assert report.vertical.rows[0] == ["x", "NNS", "Dogs"]


@pytest.mark.parametrize(
    ("tags", "tag_map"),
    [("ART ADJA NN VVFIN", "stts"), ("AT0 AJ0 NN1 VVZ", "claws5"), ("AT1 JJ NN1 VVZ", "claws7")],
)
def test_the_tag_map_is_chosen_by_the_tags(tmp_path, tags, tag_map):
    words, report = read(tmp_path / "c", "".join(f"w\t{tag}\n" for tag in tags.split()))
    assert (sentences(words, "upos"), report.tag_map) == (["DET ADJ NOUN VERB"], tag_map)


def test_unknown_tags_are_reported_and_can_be_mapped(tmp_path):
    words, report = read(tmp_path / "c", "a\tsubst\nb\tprzym\nc\tsubst\n")
    assert "upos" not in words.columns
    assert report.unmapped_tags == ["subst", "przym"]
    words, report = read(tmp_path / "c", tags={"subst": "NOUN"})
    assert (sentences(words, "upos"), report.unmapped_tags) == (["NOUN X NOUN"], ["przym"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILES["treetagger"] + "oops\tNN\toops\textra\n", "line 9: expected 3 columns"),
        (FILES["treetagger"] + "oops NN oops\n", "line 9: expected 3 columns"),
        (rows("{0};{2};{1}") * 2, "separate them by tabs"),
        (FILES["moses"] * 9 + "a|b|c|d|e\n", "line 19: .* not a word with 4 factors"),
        ('<corpus><s>\n<w pos="N"/></s></corpus>', "line 2: this <w> has neither"),
        ("<s>\n" + "a\tNN\n" * 30_001, "line 2: a sentence has over 30,000 words"),
        ("a" * 5001 + "\tNN\n", "line 1: a word has over 5,000"),
    ],
    ids=range(7),
)
def test_malformed_files_name_line_and_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path / "c", text)


def test_genia_has_the_same_words_in_both_its_formats():
    xml, _ = read(shared("data/mwetoolkit-genia/corpus.xml"))
    tagged, _ = read(shared("data/mwetoolkit-genia/corpus-treetagger.txt"))
    assert xml["word"].to_list() == tagged["word"].to_list()


@pytest.mark.parametrize("suffix", ["conll", "moses", "pwac", "xml"])
def test_mwetoolkit_samples_come_with_tags_and_dependencies(suffix):
    words, report = read(shared(f"data/mwetoolkit-formats/samples/corpus.{suffix}"))
    assert {"lemma", "upos", "xpos", "head", "deprel"} <= set(words.columns)
    assert report.unmapped_tags == []


def test_a_tag_in_small_letters_is_still_known(tmp_path):
    words, report = read(tmp_path / "c", "the\tDT\nloyal\tjj\ndog\tNN\nruns\tvbz\n")
    assert (sentences(words, "upos"), report.unmapped_tags) == (["DET ADJ NOUN VERB"], [])

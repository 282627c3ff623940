import pytest

from acquisition.languages import get_language
from annotation.learning.bilingual import translations
from annotation.learning.bilingual.parallel import Parallel
from annotation.learning.interface import File, Materials
from phrasewright.cli import main
from tests.learning_samples import conllu, parallel_lines, tagged
from tests.support import shared
from workspace.errors import InputError
from workspace.progress import unreported


@pytest.fixture
def align(tmp_path):
    def run(to=None, **texts):
        for role, text in texts.items():
            (tmp_path / f"{role}.txt").write_text(text)
        files = {role: File(tmp_path / f"{role}.txt", f"{role}.txt") for role in texts}
        materials = Materials(get_language("en"), files=files, options={"target_language": to})
        report, _ = translations.study(materials, tmp_path, unreported)
        return report, Parallel.open(tmp_path), translations.candidates(tmp_path)

    return run


def best(parallel, text):
    return parallel.translations(parallel.find(text))[0]


def marked(passage):
    return [passage["text"][start:end] for start, end in passage["spans"]]


def test_given_links_make_a_unit(align):
    report, parallel, units = align(
        "pt",
        source="untranslated\nhe kicked the bucket\n",
        target="\nele morreu\n",
        alignments="\n0-0 1-1 2-1 3-1\n",
    )
    assert units.rows() == [("kick the bucket", "kicked the bucket", 1, 1, "morreu", 1.0)]
    assert (report["pairs"], report["left_out"]) == (1, 1)
    (line,) = parallel.concordance(parallel.find("Kicks the bucket"))
    assert (marked(line["source"]), marked(line["target"])) == (["kicked the bucket"], ["morreu"])


def test_learnt_links_follow_reordering_and_many_to_one(align):
    source, target = parallel_lines()
    _, parallel, units = align("fr", source=source, target=target)
    found = best(parallel, "red boat")
    assert (found.text, found.count, found.score, found.language) == ("bateaux rouges", 16, 1, "fr")
    assert best(parallel, "green").text == "verts"
    assert units.select("expression", "translation").row(0) == ("cedar oil", "essence")
    assert parallel.translations(parallel.find("no such thing")) == []


def tmx(*units):
    body = "".join(
        "<tu>"
        + "".join(f'<tuv xml:lang="{k}"><seg>{v}</seg></tuv>' for k, v in unit.items())
        + "</tu>"
        for unit in units
    )
    return f'<tmx version="1.4"><header srclang="fr-FR"/><body>{body}</body></tmx>'


def test_tmx_is_read_by_language_without_its_formatting_codes(align):
    styled = '<bpt i="1">&lt;b&gt;</bpt>Red<ept i="1">&lt;/b&gt;</ept> <hi>boats</hi>.'
    report, parallel, _ = align(
        source=tmx({"fr-FR": "Bateaux rouges.", "EN-US": styled}, {"en": "Alone"})
    )
    assert (report["language"], report["pairs"], report["left_out"]) == ("fr", 1, 1)
    (line,) = parallel.concordance(parallel.find("red boat"))
    assert (line["source"]["text"], line["target"]["text"]) == ("Red boats.", "Bateaux rouges.")


def numbered(*ids):
    return "".join(f"# sent_id = {each}\n" + conllu([tagged("a/X")]) for each in ids)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ({"source": "a\nb\n", "target": "a\n"}, "source.txt has 2 lines and target.txt has 1"),
        ({"source": "a\n"}, "not TMX"),
        ({"source": "a b", "target": "a", "alignments": "0-1"}, "line 1: 0-1 lies outside"),
        ({"source": "a b", "target": "a", "alignments": "0:0"}, "not a link"),
        ({"source": "a", "target": "a", "alignments": "0-0\n0-0"}, "2 lines for 1"),
        ({"source": numbered("x", "y"), "target": numbered("y", "x")}, "another order"),
        ({"source": numbered("x"), "target": "a"}, "both sides as CoNLL-U"),
        ({"source": tmx({"en": "a", "fr": "b", "de": "c"})}, "choose the target language: fr, de"),
        ({"source": tmx({"fr": "b", "de": "c"})}, "no English side"),
        ({"source": "a" * 6000, "target": "a"}, "sentence by sentence"),
    ],
)
def test_what_does_not_line_up_is_refused(align, texts, message):
    with pytest.raises(InputError, match=message):
        align(**texts)


def test_the_command_translates_from_two_treebanks(capfd):
    sides = [
        "data/ud-english-pud/en_pud-ud-test.conllu.gz",
        "data/ud-portuguese-pud/pt_pud-ud-test.conllu.gz",
    ]
    main(["translate", *(str(shared(side)) for side in sides), "--about", "civil wars"])
    written = capfd.readouterr()
    assert written.out.splitlines()[1].startswith("civil wars\tguerra civil\t")
    assert "en to pt: 1,000" in written.err

import json

import pytest
from pytest import approx

from phrasewright.cli import main
from tests.support import shared


@pytest.fixture
def agreement(capsys, tmp_path):
    def run(table, *options):
        if isinstance(table, str):
            (tmp_path / "table.csv").write_text(table, "utf-8")
            table = tmp_path / "table.csv"
        main(["agreement", str(table), "--json", *options])
        return json.loads(capsys.readouterr().out)

    return run


def test_textbook_tables(agreement):
    folder = shared("data/agreement-examples")
    expected = json.loads((folder / "expected.json").read_text())
    del expected["computed_with"]
    for name, case in expected.items():
        weights = ";".join(",".join(map(str, row)) for row in case.get("disagreement_weights", []))
        summary = agreement(folder / name, *["--weights", weights] * bool(weights))
        pair = summary["pairs"][0]
        found = (
            summary
            | pair
            | {
                "items": summary["items"],
                "raters": len(summary["annotators"]),
                "label_counts": {row["label"]: row["judgements"] for row in summary["per_label"]},
                "krippendorff_alpha_nominal": summary["krippendorff_alpha"],
                "kappa_standard_error": pair["standard_error"],
                "weighted_kappa": pair.get("weighted_kappa_custom"),
            }
        )
        for figure, value in case["computed"].items():
            assert found.get(figure, found.get(f"krippendorff_{figure}")) == approx(value), (
                name,
                figure,
            )


@pytest.mark.parametrize("name", ["nonComp", "conv"])
def test_four_judges_without_a_header(agreement, name):
    folder = shared("data/farahmand-compounds")
    expected = json.loads((folder / "expected.json").read_text())[name]
    summary = agreement(folder / f"{name}-judgments.csv")
    assert summary["items"] == expected["items"]
    assert summary["fleiss_kappa"] == approx(expected["fleiss_kappa"])
    assert summary["krippendorff_alpha"] == approx(expected["krippendorff_alpha_nominal"])
    assert summary["mean_cohen_kappa"] == approx(expected["mean_pairwise_cohen_kappa"])
    for pair, oracle in zip(summary["pairs"], expected["pairs"].values(), strict=True):
        assert pair["cohen_kappa"] == approx(oracle["cohen_kappa"])
        assert pair["standard_error"] == approx(oracle["kappa_standard_error"])


# One table whose kappa is 0.5, as people might save it.
ROWS = list(zip("aaabac", "aabbbc", strict=True))
WIDE = "\n".join(f"thing {n},{x},{y}" for n, (x, y) in enumerate(ROWS))
LONG = "\n".join(f"thing {n},ann,{x}\nthing {n},bob,{y}" for n, (x, y) in enumerate(ROWS))
SPELLINGS = {
    "wide": f"item,ann,bob\n{WIDE}",
    "no header": WIDE,
    "unknown header": f"what,ann,bob\n{WIDE}",
    "empty corner": f",ann,bob\n{WIDE}",
    "title": f"Round one\n\nitem;ann;bob\n{WIDE.replace(',', ';')}",
    "no item column": "ann,bob\n" + "\n".join(map(",".join, ROWS)),
    "letter case": f"item,ann,bob\n{WIDE.replace(',a,', ',A,')}",
    "numbers": "item,ann,bob\n" + WIDE.replace(",a,", ",1.0,").replace(",a", ",1"),
    "not available": f"item,ann,bob\n{WIDE}\nlast,NA,a",
    "other columns": "id,expression,freq,ann,bob,final,why\n"
    + "\n".join(f"{n},thing {n},{n * 7},{x},{y},a,reason {n}" for n, (x, y) in enumerate(ROWS)),
    "first item is a column's name": f"term,a,a\n{WIDE.partition(chr(10))[2]}",
    "long": f"item,annotator,label\n{LONG}",
    "long without header": LONG,
    "long with a change of mind": f"Item,Rater,Label\nthing 0,ann,c\n{LONG}",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_kappa(agreement, spelling):
    (pair,) = agreement(SPELLINGS[spelling])["pairs"]
    assert (pair["items"], pair["cohen_kappa"]) == (6, approx(0.5))


def test_a_scale_of_words(agreement):
    table = "item,ann,bob\np,low,mid\nq,high,high\nr,mid,high\ns,low,low"
    summary = agreement(table, "--scale", "low,mid,high")
    assert summary["pairs"][0]["confusion"] == [[1, 1, 0], [0, 0, 1], [0, 0, 1]]
    assert (
        summary["headline"]["value"] == summary["pairs"][0]["weighted_kappa_linear"] == approx(0.5)
    )


@pytest.mark.parametrize(
    "table, options, message",
    [
        ("item,ann,bob\n", [], "no judgements"),
        ("item,annotator,label\np,,yes\n", [], "line 2"),
        ("item,annotator\np,ann\n", [], "no column is called “label”"),
        ("item,ann,Ann\np,a,b\nq,b,b", [], "two columns"),
        ("item,ann,bob,cat\np,a,b,1\nq,b,a,0\nr,a,a,1", [], "“cat” shares no label"),
        (WIDE, ["--scale", "a,b"], "“c”"),
        (WIDE, ["--weights", "0,1;1,0"], "--weights needs"),
    ],
)
def test_bad_input_is_named(agreement, capsys, table, options, message):
    with pytest.raises(SystemExit, match="2"):
        agreement(table, *options)
    assert message in capsys.readouterr().err

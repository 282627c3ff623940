"""Compare ranked candidates with a gold list.

Either file may be a table, a plain list, or mwetoolkit's candidates or dictionary XML.

Example: phrasewright evaluate candidates.tsv --gold terms.txt
"""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from phrasewright.reading import add_read_options
from phrasewright.terminal import add_output_option, note, output
from workspace.errors import InputError

if TYPE_CHECKING:
    from acquisition.evaluation.metrics import Evaluation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("candidates", type=Path, metavar="CANDIDATES", help="the list, best first")
    parser.add_argument("--gold", type=Path, required=True, metavar="FILE", help="the true ones")
    parser.add_argument(
        "--lemmatise",
        action="store_true",
        help="the candidates are word forms: let “stem cells” meet the entry “stem cell”",
    )
    parser.add_argument(
        "--at", type=_cut_offs, metavar="K,K", help="give precision at these numbers of candidates"
    )
    parser.add_argument(
        "--corpus", nargs="+", type=Path, help="count only the gold entries that occur here"
    )
    parser.add_argument(
        "--attested", type=int, default=1, metavar="N", help="how often they must occur (1)"
    )
    parser.add_argument("--json", action="store_true", help="write JSON, with the curves")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="draw the curves here")
    add_output_option(parser)
    add_read_options(parser)


def _cut_offs(text: str) -> list[int]:
    if not all(part.strip().isdecimal() and int(part) for part in text.split(",")):
        raise argparse.ArgumentTypeError("give whole numbers above 0, as in 10,100")
    return [int(part) for part in text.split(",")]


def run(args: argparse.Namespace) -> None:
    from acquisition.analysis.other_languages import recognise_language
    from acquisition.candidate_files.reading import read_candidates
    from acquisition.corpus.combined import combine
    from acquisition.evaluation.chart import draw_curves
    from acquisition.evaluation.gold import listed_gold
    from acquisition.evaluation.metrics import CUT_OFFS, evaluate
    from acquisition.languages import get_language
    from phrasewright.corpora import opened

    if args.attested != 1 and not args.corpus:
        raise InputError("--attested needs the corpus to count in: give --corpus")
    language = get_language(args.language)
    candidates = read_candidates(args.candidates, code_page=language.code_page)
    entries = read_candidates(args.gold, code_page=language.code_page)["expression"]
    if entries.is_empty():
        raise InputError("this gold list is empty", args.gold.name)
    if not args.language:
        sample = [*entries.head(1000), *candidates["expression"].head(1000)]
        language = recognise_language(" ".join(sample))
        note(f"Language: {language.name}. If that is wrong, give --language.")
    gold = listed_gold(entries, language)
    with opened(args.corpus or [], args, frozenset({"word", "lemma"})) as corpora:
        result = evaluate(
            candidates,
            gold,
            cut_offs=args.at or CUT_OFFS,
            lemmatise=args.lemmatise,
            attested_in=(combine(corpora, language.code), args.attested) if corpora else None,
        )
    with output(args.output) as stream:
        if args.chart:
            with output(args.chart) as chart:
                chart.write(draw_curves(result["rankings"], standalone=True).encode())
        described = {"language": language.code, **result}
        text = json.dumps(described, ensure_ascii=False) if args.json else _report(result)
        stream.write(f"{text}\n".encode())


def _report(result: "Evaluation") -> str:
    def share(value: float | None) -> str:
        return "-" if value is None else f"{value:.4f}"

    table = [["ranking", "AP", "AP found", *(f"P@{k}" for k in result["precision_at"]), "best F1"]]
    for ranking in result["rankings"]:
        cut = ranking["best_cut"]
        figures = [ranking["average_precision"], ranking["average_precision_found"]]
        table.append(
            [
                ranking["measure"],
                *map(share, [*figures, *ranking["precision_at"].values()]),
                f"{share(cut['f1'])} at {cut['candidates']}" if cut else "-",
            ]
        )
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = [
        f"Candidates      {result['candidates']}",
        f"True positives  {result['true_positives']}",
        f"Gold entries    {result['gold']}, of which {result['gold_found']} found"
        + (f"; {result['unattested']} more are not attested" if result["unattested"] else ""),
        f"Fragments       {result['fragments']} false candidates are part of an entry",
        f"Precision       {share(result['precision'])}",
        f"Recall          {share(result['recall'])}",
        f"F1              {share(result['f1'])}",
        "",
        *("  ".join(map(str.ljust, row, widths)).rstrip() for row in table),
        "",
        "AP averages precision over all gold entries; AP found, over the true positives.",
    ]
    return "\n".join(lines)

"""Score the expressions marked in one cupt file against another's, as PARSEME does.

Example: phrasewright score test.cupt system.cupt --train train.cupt
"""

import argparse
import json
from pathlib import Path
from typing import Any

from phrasewright.terminal import add_output_option, note, output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", type=Path, metavar="GOLD.cupt")
    parser.add_argument("system", type=Path, metavar="SYSTEM.cupt")
    parser.add_argument(
        "--train",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE.cupt",
        help="also score the expressions that are seen and unseen in these files",
    )
    parser.add_argument("--json", action="store_true", help="figures from 0 to 1, with counts")
    add_output_option(parser)


def run(args: argparse.Namespace) -> None:
    from annotation.spans.scores import score_files

    figures = score_files(args.gold, args.system, args.train)
    if figures["unread"]:
        note(f"Left out {figures['unread']:,} sentences that are unread (_) in {args.gold}.")
    text = json.dumps(figures, indent=2, ensure_ascii=False) if args.json else _table(figures)
    with output(args.output) as stream:
        stream.write(f"{text}\n".encode())


def _table(figures: dict[str, Any]) -> str:
    parts = [name for name in ("seen", "unseen", "continuous", "gapped") if name in figures]
    rows = [("all", figures), *((name, figures[name]) for name in parts)]
    rows += figures["categories"].items()
    width = max(len(name) for name, _ in rows)
    lines = [
        f"{'':{width + 16}}{'MWE-based, %':>21}{'Token-based, %':>21}",
        f"{'':{width}}{'gold':>8}{'system':>8}" + f"{'P':>7}{'R':>7}{'F1':>7}" * 2,
    ]
    for name, part in rows:
        counts = part["counts"]["mwe"]
        shares = [*part["mwe"].values(), *part["token"].values()]
        cells = "".join(f"{100 * share:7.2f}" for share in shares)
        lines.append(f"{name:{width}}{counts['gold']:8}{counts['system']:8}{cells}")
    return "\n".join(lines)

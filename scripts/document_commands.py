"""Write docs/commands.md from the commands' own help: `python -m scripts.document_commands`."""

import argparse
from pathlib import Path

from phrasewright.cli import COMMANDS, build_parser

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
INTRODUCTION = """\
# Commands

This page is written from the commands' `--help` by `python -m scripts.document_commands`.

A command that reads files needs no server. A CORPUS is a file, a folder or an index. Results \
go to standard output unless `-o` names a file, which appears only when it is whole. Bad input \
gives one message and exit status 2.
"""


def page() -> str:
    [commands] = [a for a in build_parser()._actions if isinstance(a, argparse._SubParsersAction)]
    return "\n".join([INTRODUCTION, *(_section(name, commands.choices[name]) for name in COMMANDS)])


def _section(name: str, parser: argparse.ArgumentParser) -> str:
    summary, _, details = str(parser.description).strip().partition("\n")
    lines = [f"## {name}", "", summary, "", "```text", details.strip(), "```", ""]
    lines += ["| Argument | Meaning |", "|---|---|"]
    for action in parser._actions[1:]:
        value = action.metavar or ", ".join(map(str, action.choices or [])) or action.dest.upper()
        options = ", ".join(action.option_strings)
        spelling = options if action.nargs == 0 else f"{options} {value}".strip()
        meaning = (action.help or "") % vars(action)
        cells = [cell.replace("|", r"\|") for cell in (f"`{spelling}`", meaning)]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

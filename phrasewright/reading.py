"""The options with which every file command reads a corpus."""

import argparse
from pathlib import Path

from acquisition.languages import get_language
from acquisition.readers import FORMATS, ReadOptions, ReadReport
from acquisition.readers.tagmaps import check_tags, tag_maps
from acquisition.readers.vertical_columns import VERTICAL_ROLES, check_roles
from phrasewright.terminal import note
from workspace.errors import InputError


def add_read_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument(
        "--language",
        metavar="CODE",
        help="such as en or pt-BR (default for raw text: recognised from the first file)",
    )
    group.add_argument(
        "--analyser",
        metavar="NAME",
        help="for raw text: default, lemmas, spacy:MODEL, or a file made by `phrasewright train`",
    )
    group.add_argument(
        "--from",
        dest="input_format",
        choices=FORMATS,
        metavar="FORMAT",
        help=f"{', '.join(FORMATS)} (default: recognised from each file's content)",
    )
    group.add_argument("--text-column", metavar="NAME", help="of a table or JSON Lines")
    group.add_argument(
        "--columns",
        dest="vertical_columns",
        metavar="ROLES",
        help=f"of a vertical file, in order and with commas: {', '.join(VERTICAL_ROLES)}",
    )
    group.add_argument(
        "--tag-map",
        metavar="NAME|FILE",
        help="a built-in map such as penn, treetagger, claws7 or stts, or a table of tag and upos",
    )
    group.add_argument("--drop-duplicates", action="store_true", help="count a sentence only once")
    group.add_argument(
        "--keep-other-languages",
        action="store_true",
        help="keep sentences of raw text that seem to be in another language",
    )


def read_options(args: argparse.Namespace, columns: frozenset[str] | None = None) -> ReadOptions:
    built_in = args.tag_map and args.tag_map.lower() in tag_maps()
    return ReadOptions(
        language=get_language(args.language).code if args.language else None,
        columns=columns,
        format=args.input_format,
        vertical_columns=check_roles(
            args.vertical_columns.split(",") if args.vertical_columns else []
        ),
        tag_map=args.tag_map.lower() if built_in else None,
        tags=_read_tags(Path(args.tag_map)) if args.tag_map and not built_in else {},
        text_column=args.text_column,
        analyser=args.analyser,
        keep_other_languages=args.keep_other_languages,
        drop_duplicates=args.drop_duplicates,
    )


def print_notes(report: ReadReport) -> None:
    for line in report.notes():
        note(line)


def _read_tags(path: Path) -> dict[str, str]:
    from workspace.tables import read_table

    if not path.is_file():
        raise InputError(f"--tag-map is a file or one of {', '.join(tag_maps())}, not “{path}”")
    table = read_table(path, known=("tag", "xpos", "upos", "universal"))
    if table.width < 2:
        raise InputError("expected two columns: a tag and its universal tag", path.name)
    tag, upos = table.find("tag", "xpos") or 0, table.find("upos", "universal")
    rows = [row for row in table.rows if row.cells[tag]]
    return check_tags({r.cells[tag]: r.cells[1 if upos is None else upos] for r in rows}, path.name)

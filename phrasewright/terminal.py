"""What the commands share: where results go, and a progress bar."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from workspace.errors import InputError
from workspace.files import staged
from workspace.progress import Progress, unreported


def add_output_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write here, not to standard output"
    )


@contextmanager
def output(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that appears only if the block succeeds."""
    if path is None:
        yield sys.stdout.buffer
    elif not path.parent.is_dir():
        raise InputError("this folder does not exist", str(path.parent))
    elif path.exists() and not path.is_file():
        # A device or a pipe, such as /dev/null, must be written to and never replaced.
        with path.open("wb") as stream:
            yield stream
    else:
        with staged(path.resolve()) as draft, draft.open("wb") as stream:
            yield stream


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield unreported
        return
    from tqdm import tqdm  # only a terminal pays for this import

    layout = "{desc} {percentage:3.0f}% {bar} {remaining}"
    with tqdm(total=1.0, desc=label, leave=False, delay=0.3, bar_format=layout) as bar:

        def report(share: float) -> None:
            bar.update(min(share, 1.0) - bar.n)

        yield report


def note(message: str) -> None:
    """Tell the user something beside the results."""
    print(message, file=sys.stderr)

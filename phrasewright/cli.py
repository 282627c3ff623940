"""The `phrasewright` command line."""

import argparse
import gc
import importlib
import os
import pkgutil
import sys
from collections.abc import Sequence

from phrasewright import commands
from workspace.errors import UserError

BAD_INPUT = 2
INTERRUPTED = 130
COMMANDS = [module.name for module in pkgutil.iter_modules(commands.__path__)]


def build_parser(names: Sequence[str] = COMMANDS) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="phrasewright",
        description="Turn a corpus into a validated lexicon of multiword expressions.",
        epilog="Example: phrasewright extract corpus.conllu --preset noun-terms",
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in names:
        module = importlib.import_module(f"{commands.__name__}.{name}")
        subparser = subparsers.add_parser(
            name,
            help=str(module.__doc__).partition("\n")[0],
            description=module.__doc__,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(subparser)
        subparser.set_defaults(run_command=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    _tune_process()
    # Loading only the command asked for keeps the others' libraries out of its start-up time.
    wanted = [name for name in argv[:1] if name in COMMANDS]
    # Imports make many objects and no garbage, so the collector need never look at them.
    gc.disable()
    parser = build_parser(wanted or COMMANDS)
    gc.freeze()
    gc.enable()
    # A command makes rows by the million and few cycles, so it need seldom look at those either.
    gc.set_threshold(100_000)
    args = parser.parse_args(argv)
    try:
        args.run_command(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader (`| head`) has had enough; stop Python's last flush from complaining.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except UserError as error:
        _refuse(str(error))
    except OSError as error:
        _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _tune_process() -> None:
    # OpenBLAS's threads would spin for a tenth of a second after NumPy loads.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    # Once it has freed a block this large, glibc reuses smaller ones and stops asking the kernel
    # for fresh pages for every array (see M_MMAP_THRESHOLD in mallopt(3)).
    bytes(31 << 20)


def _refuse(message: str) -> None:
    print(f"phrasewright: {message}", file=sys.stderr)
    sys.exit(BAD_INPUT)

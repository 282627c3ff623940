"""Helpers for tests that need no database."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"


def unavailable(reason):
    """Skip a test for want of something optional. CI has everything, so there it is a failure."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared(relative):
    """A path in the reference material beside the checkout."""
    path = SHARED / relative
    if not path.exists():
        unavailable(f"needs ../shared/{relative}, which is not part of the project")
    return path


def phrasewright(*arguments, **options):
    """Run the command line as a user would."""
    return subprocess.run(
        [sys.executable, "-m", "phrasewright", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        **{"cwd": ROOT, **options},
    )

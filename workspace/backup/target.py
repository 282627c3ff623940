"""Where a command may write an archive."""

import zipfile
from pathlib import Path

from workspace.errors import InputError


def check_target(file: Path) -> None:
    """An earlier archive may be replaced, but not a corpus or a database named by mistake."""
    if not file.parent.is_dir() or (file.exists() and not file.is_file()):
        raise InputError("a file cannot be written here", str(file))
    if file.exists() and file.stat().st_size and not zipfile.is_zipfile(file):
        raise InputError("this file exists and is not an archive; choose another name", str(file))

"""The folder that holds an installation's files."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def data_folder() -> Path:
    chosen = os.environ.get("PHRASEWRIGHT_DATA")
    folder = Path(chosen).expanduser() if chosen else user_data_path("phrasewright", False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder.resolve()


def secret_key(folder: Path) -> str:
    """The installation's own key, made on first use and readable by its owner alone."""
    path = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        with suppress(FileExistsError):
            path.touch(mode=0o600, exist_ok=False)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()

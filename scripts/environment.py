"""The project's `.venv`, made and filled with nothing but Python's standard library."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def install(requirements: str) -> None:
    """Install the pinned requirements and the project, unless nothing has changed."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Phrasewright needs Python 3.11 or later.")
    wanted = (ROOT / requirements).read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    fingerprint = hashlib.sha256(wanted + bytes(ROOT)).hexdigest()
    record = FOLDER / f"{requirements}.installed"
    if record.exists() and record.read_text() == fingerprint:
        return
    print("Installing into .venv; the first time takes a few minutes…", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(FOLDER, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    for arguments in (["-r", requirements], ["--no-deps", "--editable", "."]):
        if subprocess.call([*pip, *arguments], cwd=ROOT):
            sys.exit("The installation failed; pip's message is above.")
    # pip compiles the libraries, but not an editable project; without this, commands start slowly.
    packages = [str(file.parent) for file in ROOT.glob("*/__init__.py")]
    subprocess.call([str(PYTHON), "-m", "compileall", "-q", *packages])
    record.write_text(fingerprint)

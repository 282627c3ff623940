"""Collect the interface's strings for a translator: `python -m scripts.messages fr`."""

import json
import os
import sys
from contextlib import chdir
from pathlib import Path

import django
from django.core.management import call_command

ROOT = Path(__file__).parent.parent


def collect(locale: str) -> None:
    from frontend.labels import core_labels  # it needs Django set up

    marked = ROOT / "core_labels.py"
    labels = dict.fromkeys(filter(None, core_labels()))
    lines = (f"_({json.dumps(label, ensure_ascii=False)})\n" for label in labels)
    marked.write_text("".join(lines), encoding="utf-8")
    try:
        with chdir(ROOT):
            ignored = ["benchmarks", "scripts", "tests"]
            call_command("makemessages", locale=[locale], ignore_patterns=ignored)
    finally:
        marked.unlink()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "phrasewright.settings")
    django.setup()
    collect(sys.argv[1])

"""Write docs/limits.md from the code's constants: `python -m scripts.document_limits`."""

import os
import re
from importlib import import_module
from pathlib import Path

import django

PAGE = Path(__file__).parent.parent / "docs" / "limits.md"
# `{module.CONSTANT}` stands for a number, and `{module.CONSTANT size}` for one of bytes.
TEMPLATE = Path(__file__).with_name("limits.template.md")


def page() -> str:
    return re.sub(r"{([\w.]+)\.(\w+)( size)?}", _value, TEMPLATE.read_text(encoding="utf-8"))


def _value(place: re.Match[str]) -> str:
    number = getattr(import_module(place[1]), place[2])
    if not place[3]:
        return f"{number:,}"
    return f"{number >> 20:,} MB" if number % 2**30 else f"{number >> 30:,} GB"


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "phrasewright.settings")
    django.setup()
    PAGE.write_text(page(), encoding="utf-8")

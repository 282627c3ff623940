"""The files that the commands read, besides the downloads.

They are made in a process of their own: a command's peak memory starts at its parent's.
"""

import json
from pathlib import Path

from tests.learning_samples import keystrokes, parallel_lines


def write(folder: Path, corpus: Path) -> None:
    (folder / "corpus.conllu").symlink_to(corpus)
    with corpus.open("rb") as file:
        start = file.read(corpus.stat().st_size // 100)
    (folder / "hundredth.conllu").write_bytes(start[: start.rindex(b"\n\n") + 2])
    keys = [each["key"] for each in json.loads((folder / "lexicon.json").read_bytes())["entries"]]
    texts = dict(zip(("en.txt", "fr.txt"), parallel_lines(), strict=True))
    texts["gold.txt"] = "\n".join(key for key in keys if key.replace(" ", "").isalnum())
    texts["keys.csv"] = keystrokes()
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")

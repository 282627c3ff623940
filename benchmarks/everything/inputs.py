"""The files that the commands read, besides the downloads.

They are made in a process of their own: a command's peak memory starts at its parent's.
"""

import json
import re
from pathlib import Path

from annotation.learning.encoder import load_encoder
from benchmarks.everything.commands import ENCODER
from tests.learning_samples import keystrokes, parallel_lines

ENTRIES_AN_EXAMPLE = 50


def write(folder: Path, corpus: Path) -> None:
    (folder / "corpus.conllu").symlink_to(corpus)
    with corpus.open("rb") as file:
        start = file.read(corpus.stat().st_size // 100)
    (folder / "hundredth.conllu").write_bytes(start[: start.rindex(b"\n\n") + 2])
    keys = [each["key"] for each in json.loads((folder / "lexicon.json").read_bytes())["entries"]]
    texts = dict(zip(("en.txt", "fr.txt"), parallel_lines(), strict=True))
    texts["gold.txt"] = "\n".join(key for key in keys if key.replace(" ", "").isalnum())
    texts["keys.csv"] = keystrokes()
    texts |= _examples(start.decode(errors="ignore"), keys)
    load_encoder(ENCODER)
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")


def _examples(conllu: str, keys: list[str]) -> dict[str, str]:
    """For the classifiers. The labels, of length, serve only to be timed."""
    count = len(keys) // ENTRIES_AN_EXAMPLE
    sentences = re.findall(r"(?m)^# text = (\w[^\t\n\"]*)$", conllu)[:count]
    compounds = [key for key in keys if re.fullmatch(r"\w+ \w+", key)][:count]
    return {
        "probe.tsv": "sentence\tstart\tlabel\n"
        + "".join(f"{each}\t0\t{len(each) % 2}\n" for each in sentences),
        "relations.tsv": "expression\tlabel\n"
        + "".join(f"{each}\t{len(each) % 5}\n" for each in compounds),
    }

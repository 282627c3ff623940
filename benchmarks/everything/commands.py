"""Every command, as a whole process, on files of the project's size."""

import json
from pathlib import Path

from benchmarks.timing import Timing, phrasewright, timed
from phrasewright.cli import COMMANDS
from tests.learning_samples import keystrokes, parallel_lines
from tests.servers import Site
from tests.support import ROOT

# In an order in which each finds its input.
ON_FILES = [
    "index corpus.conllu -o index",
    "extract index --ngrams 2:5 --min-freq 2 -o ngrams.tsv",
    "extract index --preset noun-terms --min-freq 2 -o terms.tsv",
    'concordance index --pattern [lemma="take"][]{0,3}[lemma="off"]',
    "sketch index --lemma decision",
    "matrix ngrams.tsv",
    "evaluate ngrams.tsv --gold gold.txt",
    "rank terms.tsv --gold gold.txt",
    "meaning terms.tsv --corpus index",
    "pauses terms.tsv --logs keys.csv --corpus index",
    "agreement judgements.csv",
    "convert lexicon.json --to tbx",
    "identify index --lexicon lexicon.json -o found.cupt",
    "score found.cupt found.cupt",
    "translate en.txt fr.txt",
    "train hundredth.conllu -o tagger.zip",
]
ON_THE_DATABASE = [
    "user add newcomer",
    "project export project.zip --project 1 --user manager",
    "project import project.zip --user newcomer",
]
# Seeding times the first two; the next two do not end, and the last two need an encoder.
NOT_HERE = {"backup", "restore", "serve", "worker", "probe", "relations"}


def time_commands(site: Site, corpus: Path, *, on_files: bool) -> dict[str, Timing]:
    """The site's folder must hold `lexicon.json` and `judgements.csv`."""
    assert {line.split()[0] for line in ON_FILES + ON_THE_DATABASE} | NOT_HERE == set(COMMANDS)
    folder, timings = site.folder, {}
    (folder / "corpus.conllu").symlink_to(corpus)
    with corpus.open("rb") as file:
        start = file.read(corpus.stat().st_size // 100)
    (folder / "hundredth.conllu").write_bytes(start[: start.rindex(b"\n\n") + 2])
    entries = json.loads((folder / "lexicon.json").read_bytes())["entries"]
    texts = dict(zip(("en.txt", "fr.txt"), parallel_lines(), strict=True))
    texts |= {
        "gold.txt": "\n".join(
            each["key"] for each in entries if each["key"].replace(" ", "").isalnum()
        ),
        "keys.csv": keystrokes(),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
    env = site.env | {"PYTHONPATH": str(ROOT)}
    for line in ON_FILES * on_files + ON_THE_DATABASE:
        words = line.split()
        silent = [] if "-o" in words or line in ON_THE_DATABASE else ["-o", "answer.txt"]
        timings[line] = timed(phrasewright(*words, *silent), env=env, cwd=folder)
        print(line, timings[line], flush=True)
    return timings

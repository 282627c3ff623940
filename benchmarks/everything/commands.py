"""Every command, as a whole process, on files of the project's size."""

from functools import partial
from itertools import chain

import psycopg

from benchmarks.timing import Timing, phrasewright, processor_seconds, timed
from phrasewright.cli import COMMANDS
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
    "train hundredth.conllu --language en -o tagger.zip",
]
ON_THE_DATABASE = {
    "sqlite": [
        "user add newcomer",
        "project export project.zip --project 1 --user manager",
        "project import project.zip --user newcomer",
    ],
    "postgres": ["user add newcomer", "backup backup.zip", "restore backup.zip --data restored"],
}
# Two that do not end, and two that need an encoder.
NOT_TIMED = {"serve", "worker", "probe", "relations"}


def time_commands(site: Site, database: str) -> dict[str, Timing]:
    """In processor seconds. Their inputs must lie in the site's folder."""
    every = {line.split()[0] for line in chain(ON_FILES, *ON_THE_DATABASE.values())}
    assert every | NOT_TIMED == set(COMMANDS)
    env, timings = site.env | {"PYTHONPATH": str(ROOT)}, {}
    for line in (ON_FILES if database == "sqlite" else []) + ON_THE_DATABASE[database]:
        if line.startswith("restore"):
            with psycopg.connect(env["DATABASE_URL"], autocommit=True) as server:
                server.execute("CREATE DATABASE restored")
            env["DATABASE_URL"] = env["DATABASE_URL"].rpartition("/")[0] + "/restored"
        words = line.split()
        words += ["-o", "answer.txt"] if line in ON_FILES and "-o" not in words else []
        # The site's idle workers are left out of what works on files alone.
        spent = partial(processor_seconds, living=line not in ON_FILES)
        before, timing = spent(), timed(phrasewright(*words), env=env, cwd=site.folder)
        timings[line] = timing._replace(seconds=spent() - before)
        print(line, timings[line], flush=True)
    return timings

"""Every command, as a whole process, on files of the project's size."""

from functools import partial

import psycopg

from benchmarks.timing import Timing, phrasewright, processor_seconds, timed
from phrasewright.cli import COMMANDS
from tests.servers import Site
from tests.support import ROOT

# It is fetched with the inputs, so that no command waits for it.
ENCODER = "Xenova/all-MiniLM-L6-v2"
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
    f"probe probe.tsv --encoder {ENCODER}",
    f"relations relations.tsv --encoder {ENCODER}",
]
ON_THE_DATABASE = [
    "user add newcomer",
    "backup backup.zip",
    "restore backup.zip --data restored",
    "project export project.zip --project 1 --user manager",
    "project import project.zip --user newcomer",
]
ENDLESS = {"serve", "worker"}


def time_commands(site: Site, database: str) -> dict[str, Timing]:
    """In processor seconds. Their inputs must lie in the site's folder."""
    assert {line.split()[0] for line in ON_FILES + ON_THE_DATABASE} | ENDLESS == set(COMMANDS)
    timings = {}
    for line in (ON_FILES if database == "sqlite" else []) + ON_THE_DATABASE:
        words, env = line.split(), site.env | {"PYTHONPATH": str(ROOT)}
        if words[0] == "restore" and database == "postgres":
            env["DATABASE_URL"] = _empty_database(env["DATABASE_URL"])
        words += ["-o", "answer.txt"] if line in ON_FILES and "-o" not in words else []
        # The site's idle workers are left out of what works on files alone.
        spent = partial(processor_seconds, living=line not in ON_FILES)
        before, timing = spent(), timed(phrasewright(*words), env=env, cwd=site.folder)
        timings[line] = timing._replace(seconds=spent() - before)
        print(line, timings[line], f"{timing.seconds:.1f} s on the clock", flush=True)
    return timings


def _empty_database(url: str) -> str:
    with psycopg.connect(url, autocommit=True) as server:
        server.execute("CREATE DATABASE restored")
    return url.rpartition("/")[0] + "/restored"

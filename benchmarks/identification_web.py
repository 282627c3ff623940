"""Time identification and campaigns on text through a real server and its workers.

python -m benchmarks.identification_web LEXICON.tsv CORPUS.conllu TRAIN.cupt
"""

import argparse
import statistics
import time
from pathlib import Path
from typing import Any

from benchmarks.lexicon_scale import Client, timed
from tests import servers

PARAGRAPH = "She took the old hat off. The decision was made in New York City last week. "


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("lexicon", "corpus", "train"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    with servers.Site() as site:
        client = Client(site)
        api = f"{site.url}/api/v1/"

        def finished(path: str, **body: Any) -> int:
            answer = client.post(f"{client.api}{path}", **body).json()
            while answer.get("job"):
                job = client.get(f"{api}jobs/{answer['job']}/").json()
                if job["state"] == "done":
                    break
                assert job["state"] in ("queued", "running"), job
                time.sleep(0.1)
            return int(answer["id"])

        corpus, train = (
            finished("corpora/", files={"file": (path.name, path.read_bytes())})
            for path in (args.corpus, args.train)
        )
        client.import_(args.lexicon.read_bytes())
        for copies, repeats in ((1, 1), (5, 15), (1_000, 3)):
            times = []
            for _ in range(repeats):
                started = time.perf_counter()
                client.post(f"{client.api}identify/", json={"text": PARAGRAPH * copies})
                times.append(time.perf_counter() - started)
            print(f"paste {len(PARAGRAPH) * copies:,} characters: {statistics.median(times):.2f} s")
        client.post(f"{client.api}entries/", json={"headword": "old hat trick"})
        with timed("paste after an edit"):
            client.post(f"{client.api}identify/", json={"text": PARAGRAPH})
        with timed("mark the corpus"):
            found = finished("identify/", json={"corpus": corpus})
        with timed("its page"):
            client.get(f"{site.url}/identifications/{found}/")
        with timed("its cupt"):
            client.get(f"{api}identifications/{found}/export/cupt/")
        with timed("learn, and mark the same text"):
            finished("identify/", json={"corpus": train, "train_corpus": train})
        with timed("learn, and mark a pasted text"):
            finished("identify/", json={"text": PARAGRAPH, "train_corpus": train})
        for kind in ("sentence", "occurrence"):
            body = {"name": kind, "kind": kind, "corpus": corpus, "annotators": ["bench"]}
            with timed(f"start 5,000 {kind} items"):
                finished("campaigns/text/", json=body | {"size": 5_000})
        assert "Traceback" not in site.output, site.output


if __name__ == "__main__":
    main()

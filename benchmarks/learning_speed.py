"""Retraining and reordering a campaign of 100,000 candidates, and judging meanwhile.

Example: python -m benchmarks.learning_speed corpus.conllu
"""

import argparse
import re
import statistics
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.review_client import spread
from benchmarks.runs_on_the_web import Project
from tests.servers import Postgres, Redis, Site, wait_until

ITEMS, JUDGEMENTS, PAUSE = 100_000, 250, 0.03


def judge(project: Project, campaign: int, count: int) -> list[float]:
    """Seconds for each submit and next."""
    base, times = f"/api/v1/campaigns/{campaign}", []
    item = project.get(f"{base}/next/").json()["results"][0]
    for _ in range(count):
        label = "mwe" if len(item["expression"].split()[-1]) > 4 else "not"
        start = time.perf_counter()
        project.send(f"{base}/judgements/", json={"item": item["item"], "label": label})
        item = project.get(f"{base}/next/").json()["results"][0]
        times.append(time.perf_counter() - start)
        time.sleep(PAUSE)
    return times


def set_order(project: Project, campaign: int, order: str) -> None:
    project.session.patch(
        f"{project.site.url}/api/v1/campaigns/{campaign}/",
        json={"order": order},
        headers={"X-CSRFToken": project.session.cookies["csrftoken"]},
    ).raise_for_status()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="one with 100,000 n-grams that occur twice")
    parser.add_argument("--team", action="store_true", help="on Postgres and Redis")
    args = parser.parse_args()
    with ExitStack() as stack:
        env = {}
        if args.team:
            postgres, redis = stack.enter_context(Postgres(True)), stack.enter_context(Redis())
            env = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        site = stack.enter_context(Site(**env))
        project = Project(site)
        project.upload(args.corpus)
        run = project.run({"ngrams": "2:3", "min_freq": 2})
        body = {"name": "Timing", "run": run, "top": ITEMS, "labels": ["mwe", "not"]}
        made = project.send(
            f"/api/v1{project.path}/campaigns/", json=body | {"annotators": ["timer"]}
        )
        campaign = made.json()["id"]
        wait_until(lambda: "(add_items) took" in site.output, "the items", seconds=900)
        print(project.get(f"/api/v1/runs/{run}/").json()["candidate_count"], "candidates")
        print("as listed:", spread(judge(project, campaign, JUDGEMENTS)))
        set_order(project, campaign, "likely")
        wait_until(lambda: "(ranker_training) took" in site.output, "the first report")
        print("while it learns:", spread(judge(project, campaign, JUDGEMENTS)))
        set_order(project, campaign, "listed")
        print("as listed again:", spread(judge(project, campaign, JUDGEMENTS)))
        first, *later = map(float, re.findall(r"\(queue_steering\) took ([\d.]+)", site.output))
        print(f"the first reordering {first} s; then median {statistics.median(later)} s: {later}")


if __name__ == "__main__":
    main()

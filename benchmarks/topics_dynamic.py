"""Whether the dynamic model finds a planted change of words, in the right week.

    python benchmarks/topics_dynamic.py

In the demo's generated collection, three words of the topic of vaccines are replaced by new ones
from a week that differs with the seed. A model's answer is the week in which any of its topics'
words move the most (in total variation). `entered` and `left` are what `isogloss topics` lists.
"""

import argparse
from datetime import timedelta

import numpy as np
import polars as pl
from common import print_header

import isogloss
from isogloss.places.atlas import load_atlas
from isogloss.read import read_posts
from isogloss.synthetic import FIRST_DAY, TOPICS, WEEKS, generate
from isogloss.tasks.topics import TopicFinding

CHANGE = {"booster": "variant", "needle": "mandate", "eligible": "passport"}


def planted(seed: int, week: int, authors: int) -> pl.DataFrame:
    is_after = pl.col("created_at") >= FIRST_DAY + timedelta(weeks=week)
    changed = pl.when(is_after).then(pl.col("text").str.replace_many(CHANGE)).otherwise("text")
    return generate(authors, seed=seed).with_columns(changed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--authors", type=int, default=1500)
    arguments = parser.parse_args()
    print_header(
        "posts", "planted week", "model's week", "its step / the next largest", "entered", "left"
    )
    for seed in range(arguments.seeds):
        week = 2 + (3 * seed) % (WEEKS - 3)
        posts = planted(seed, week, arguments.authors)
        with read_posts(posts) as collection:
            finding = TopicFinding(method="dynamic", topics=len(TOPICS))
            weekly = finding.fit(collection.posts, load_atlas()).model.learned[1].method.weekly
        steps = np.abs(np.diff(weekly, axis=0)).sum(axis=1).max(axis=1) / 2
        periods = isogloss.topics(posts, method="dynamic", topics=len(TOPICS)).periods
        periods = periods.with_columns(week=pl.col("period").rank("dense") - 1)
        lists = [
            "; ".join(
                f"{n}: {words}" for n, words in periods.select("week", side).drop_nulls().rows()
            )
            for side in ("entered", "left")
        ]
        print(
            f"| {posts.height:,} | {week} | {steps.argmax() + 1} "
            f"| {steps.max() / np.sort(steps)[-2]:.1f} | {lists[0]} | {lists[1]} |"
        )


if __name__ == "__main__":
    main()

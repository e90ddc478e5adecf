"""Trying many numbers of topics, and choosing one."""

import polars as pl

from isogloss.errors import IsoglossError, check_choice, warn
from isogloss.methods import Settings, setting_pairs
from isogloss.tasks.topics.finding import MAX_TOPICS

STEPS = (5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50)


def checked_steps(sweep: Settings) -> list[int]:
    steps = []
    for name, values in setting_pairs(sweep):
        check_choice("--sweep", name, ["topics"])
        for value in filter(None, (part.strip(" []()") for part in values.split(","))):
            if not (value.isdecimal() and 1 <= int(value) <= MAX_TOPICS):
                raise IsoglossError(
                    f"--sweep topics={values}: not understood. Give numbers from 1 to "
                    f"{MAX_TOPICS}, as in topics=5,10,20."
                )
            steps.append(int(value))
    return sorted(set(steps or STEPS))


def recommended(sweep: pl.DataFrame) -> int:
    """The most topics whose quality is still within the interval of the best.

    A few broad topics often score highest, and more that read as well tell an analyst more.
    """
    quality = sweep.filter(metric="quality").sort("value", "topics")
    best = quality.row(-1, named=True)
    if best["value"] <= 0:
        warn(
            "No number of topics gives words that go together in the held-out posts, so the "
            "recommended number means little. Give more posts."
        )
    return max(quality.filter(pl.col("value") >= best["low"])["topics"])  # type: ignore[no-any-return]

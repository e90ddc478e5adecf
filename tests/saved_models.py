"""The models that earlier releases saved, one folder for each TASK-METHOD of each format."""

from pathlib import Path

import polars as pl

import isogloss

MODELS = sorted(
    path.parent for path in Path(__file__).parent.glob("fixtures/format_*/*/model.json")
)


def answers(folder, posts=None):
    """Apply a model to the posts that are kept beside it."""
    task, posts = folder.name.partition("-")[0], posts or folder.with_name("posts.csv")
    if task == "topics":
        return isogloss.topics(posts, model=folder).posts.select(pl.col("topic").cast(pl.Int64))
    if task == "locate":
        # Only the rows with local words: the others' answers are a near tie.
        table = isogloss.locate(posts, model=folder, min_confidence=0)
        return table.select("region", "confidence").slice(-5, 4)
    return getattr(isogloss, task)(posts, model=folder).drop("id")

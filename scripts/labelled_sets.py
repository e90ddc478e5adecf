"""The public labelled sets, in the form that a classifier takes."""

from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from isogloss.classify.classifier import Labelled
from isogloss.stats.splits import draws


def read_set(data: Path, name: str) -> pl.DataFrame:
    table = pl.read_parquet(data / f"{name}.parquet")
    if name != "sentiment/tweeteval":
        return table
    # Dev spells two characters as escapes, and train and dev keep the quotes of a CSV file.
    text = pl.col("text").str.replace_many([r"\u2019", r"\u002c"], ["'", ","]).str.strip_chars()
    text = text.str.replace(r'^"(.*)"$', "$1").str.replace_all(r'\\?"+', '"')
    return table.with_columns(pl.when(split="test").then("text").otherwise(text))


def labelled(table: pl.DataFrame, classes: list[str]) -> Labelled:
    """These sets name no authors, so each distinct text counts as one."""
    labels = table["label"].cast(pl.Enum(classes)).to_physical().cast(pl.Int64)
    authors = table["text"].rank("dense").cast(pl.Int64) - 1
    return Labelled(table["text"], labels.to_numpy(), authors.to_numpy())


def held_out(texts: pl.Series, share: ArrayLike) -> NDArray[np.bool_]:
    return np.asarray(draws(texts, 0) < share)

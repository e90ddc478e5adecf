"""Weighing the places that a string may name."""

import polars as pl

from isogloss.places.atlas import load_atlas
from isogloss.places.gazetteer import look_up
from isogloss.places.words import list_spans, split_words


def rank_places(strings: pl.Series) -> pl.DataFrame:
    """Return `row`, `place` and `weight`, likeliest first within each row."""
    words = split_words(strings)
    spans = list_spans(words)
    found = spans.join(look_up(spans["key"]), on="key")
    found = found.with_columns(
        row=words["row"].gather(found["first"]),
        size=load_atlas().places["population"].gather(found["place"]),
    )
    odds = (
        pl.col("size").clip(0, 5e6)
        * (pl.col("key").str.len_chars() / 30) ** 4
        / (1 + pl.col("source")) ** 3
    )
    summed = found.group_by("row", "place").agg(weight=odds.max())
    return summed.with_columns(pl.col("weight") / (1 + pl.col("weight").sum().over("row"))).sort(
        "row", -pl.col("weight"), "place"
    )

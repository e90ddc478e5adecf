"""Dividing labelled posts into train, dev and test, so that no author or text is in two."""

import polars as pl

from isogloss.errors import warn
from isogloss.stats.splits import draws

DEV_SHARE = 0.1
MAX_DEV = 5000  # more would not calibrate better, and are of more use in training

_PART, _WORDING = pl.col("part"), pl.col("wording")
_LABELLED = pl.col("label").is_not_null()


def wording(text: pl.Expr) -> pl.Expr:
    """What a post shares with its copies and reposts."""
    bare = text.str.to_lowercase().str.replace_all(r"^rt\b:?|@\w+:?|https?://\S+", " ")
    return bare.str.replace_all(r"\s+", " ").str.strip_chars()


def with_test(rows: pl.DataFrame, share: float, seed: int) -> pl.DataFrame:
    return _set_aside(rows, "test", share, seed)


def with_dev(rows: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Take a dev part out of train, unless there is one."""
    counts = dict(rows.filter(_LABELLED)["part"].value_counts().iter_rows())
    if "dev" in counts or "train" not in counts:
        return rows
    divided = _set_aside(rows, "dev", min(DEV_SHARE, MAX_DEV / counts["train"]), seed)
    # Where a few texts are repeated by everyone, their copies would take most of train with them.
    return divided if 2 * divided.filter(_LABELLED, part="train").height > counts["train"] else rows


def _set_aside(rows: pl.DataFrame, part: str, share: float, seed: int) -> pl.DataFrame:
    """Move about `share` of each class from train to `part`, by whole authors."""
    # Authors of a single text go by that text, which keeps its copies together.
    alone = _WORDING.n_unique().over("author") == 1
    group = pl.when(alone).then("text " + _WORDING).otherwise("author " + pl.col("author"))
    rows = rows.with_columns(group=group)
    groups = (
        rows.filter(_LABELLED, part="train")
        .group_by("group")
        .agg(pl.col("label").mode().min(), size=pl.len())
    )
    if not groups.height:
        return rows.drop("group")
    groups = groups.with_columns(draw=draws(f"{part} " + groups["group"], seed)).sort("draw")
    size = pl.col("size")
    # A group goes if its middle is within the share. One that would overfill the part stays.
    small = (size <= share * size.sum()) | (size == size.min())
    middle = ((size * small).cum_sum() - size / 2).over("label")
    wanted = groups.filter(small, middle <= share * size.sum().over("label"))["group"]
    moved = pl.col("group").is_in(wanted.implode()) & (_PART == "train")
    rows = rows.with_columns(part=pl.when(moved).then(pl.lit(part)).otherwise(_PART))
    return without_copies_of(rows.drop("group"), part)


def without_copies_of(rows: pl.DataFrame, part: str) -> pl.DataFrame:
    """Drop from train the texts that other authors also wrote in `part`."""
    return rows.remove(
        (_PART == "train") & _WORDING.is_in(_WORDING.filter(_PART.eq(part)).implode())
    )


def warn_of_overlap(rows: pl.DataFrame, column: str) -> None:
    labelled, tested = rows.filter(_LABELLED), _PART == "test"
    for name, what in (("author", "author"), ("wording", "text")):
        seen = pl.col(name).is_in(pl.col(name).filter(~tested).implode())
        if count := labelled.filter(tested & seen).height:
            warn(
                f"--split-column {column}: {count:,} test posts share their {what} with a post "
                "outside test, which flatters the figures. Without the option, none does."
            )

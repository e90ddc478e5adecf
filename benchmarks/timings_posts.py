"""The collections that timings.py runs on: real posts, and the same bent into awkward shapes."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

SMALL = 100
START = datetime(2020, 3, 2, tzinfo=UTC)
_ROW = pl.int_range(pl.len())
_SHOWS_HOME = pl.col("author").hash() % 100 == 0
_NORTH_WEST = pl.col("lat").is_between(25, 59) & pl.col("lon").is_between(-125, 2)


def ordinary(data: Path, count: int, *, geotagged: pl.Expr = _SHOWS_HOME) -> pl.DataFrame:
    """Whole authors of `geocov19`, and then of `cikm2010`. About 1% keep their geotags."""
    sets = [pl.read_parquet(data / name / "posts.parquet") for name in ("geocov19", "cikm2010")]
    posts = pl.concat([each.drop("created_at", "split") for each in sets], how="diagonal")
    return _drawn(posts, count, geotagged)


def labelled(data: Path, task: str, count: int) -> pl.DataFrame:
    """Posts that `train` and `evaluate` can learn the task from."""
    if task in ("sentiment", "dialect"):
        name = "sentiment/tweeteval" if task == "sentiment" else "arabic/aoc"
        posts = pl.read_parquet(data / f"{name}.parquet").filter(split="train").drop("split")
        return posts.sample(min(count, posts.height), shuffle=True, seed=0)
    posts = pl.read_parquet(data / "geocov19" / "posts.parquet").filter(_NORTH_WEST)
    # A locator needs 10 authors in one region.
    few_each = posts.filter(_ROW.over("author") < (20 if count > SMALL else 1))
    return _drawn(few_each, count, pl.col("author").hash() % 4 > 0)


def _drawn(posts: pl.DataFrame, count: int, geotagged: pl.Expr) -> pl.DataFrame:
    """Take authors in a random order, and spread their posts over six weeks."""
    if count > posts.height:
        raise SystemExit(f"There are only {posts.height:,} posts. Ask for fewer.")
    posts = posts.sort(pl.col("lat").is_null(), pl.col("author").hash(1), maintain_order=True)
    posts = posts.head(count).sample(fraction=1, shuffle=True, seed=0)
    return posts.select(
        (_ROW + 10**18).cast(pl.String).alias("id"),
        "author",
        _over_days(42).alias("created_at"),
        "text",
        "profile_location",
        *(pl.when(geotagged).then(axis).alias(axis) for axis in ("lat", "lon")),
    )


def _over_days(days: int) -> pl.Expr:
    return START + pl.duration(seconds=_ROW * days * 86_400 // pl.len())


def _joined(posts: pl.DataFrame, texts: int) -> pl.DataFrame:
    groups = posts.group_by((_ROW // texts).alias("group"), maintain_order=True)
    return groups.agg(pl.exclude("text").first(), pl.col("text").str.join(" ")).drop("group")


def _arabic(data: Path, count: int) -> pl.DataFrame:
    sets = ("dart", "arsarcasm_v2", "shami", "aoc")
    texts = pl.concat(pl.read_parquet(data / "arabic" / f"{name}.parquet")["text"] for name in sets)
    return ordinary(data, count).with_columns(text=pl.lit(texts).gather(_ROW % len(texts)))


def _one_author(data: Path, count: int) -> pl.DataFrame:
    busy = ordinary(data, count, geotagged=pl.lit(True))
    return pl.concat(
        [
            ordinary(data, count // 10),
            busy.with_columns(author=pl.lit("busy"), id=pl.col("id") + "0"),
        ]
    )


def _one_handle(data: Path, count: int) -> pl.DataFrame:
    posts = ordinary(data, count)
    return posts.with_columns(text=pl.format("@{} {}", pl.first("author"), "text"))


SHAPES: dict[str, Callable[[Path, int], pl.DataFrame]] = {
    "ordinary": ordinary,
    "long-posts": lambda data, count: _joined(ordinary(data, count), 50),
    "huge-posts": lambda data, count: _joined(ordinary(data, count), 5000),
    "arabic": _arabic,
    "one-author": _one_author,
    "no-authors": lambda data, count: ordinary(data, count).drop("author"),
    "one-handle": _one_handle,
    "all-geotagged": lambda data, count: ordinary(data, count, geotagged=pl.lit(True)),
    "years-of-days": lambda data, count: ordinary(data, count).with_columns(
        created_at=_over_days(1096)
    ),
}

"""Collections whose authors' regions are known, and the figures that `analyze` should find."""

import tempfile
import warnings
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
from locate_protocols import with_areas

import isogloss
from isogloss.synthetic import POST_COLUMNS, generate

KEYS = ["region", "period", "topic"]
LABELLED = 0.3
SKEW = 3
_PERIODS = {"week": "%G-W%V", "month": "%Y-%m"}
_MODELS = tempfile.TemporaryDirectory()

warnings.simplefilter("ignore", isogloss.IsoglossWarning)


@dataclass(frozen=True)
class Population:
    """`posts` also has each post's true `region`, and its `period`, `topic` and moods."""

    posts: pl.DataFrame
    period: str
    topic_model: Path

    @classmethod
    def of(cls, posts: pl.DataFrame, period: str) -> "Population":
        posts = posts.with_columns(id=pl.int_range(pl.len()).cast(pl.String))
        given, model = _given(posts), Path(tempfile.mkdtemp(dir=_MODELS.name))
        topics = isogloss.topics(given, topics=10, save_model=model).posts
        moods = isogloss.sentiment(given).select(positive="p_positive", negative="p_negative")
        posts = posts.with_columns(
            *moods,
            topics["topic"].cast(pl.String),
            period=pl.col("created_at").dt.to_string(_PERIODS[period]),
        )
        return cls(posts, period, model)

    def estimates(self, posts: pl.DataFrame, seed: int, **options: object) -> pl.DataFrame:
        return isogloss.analyze(
            _given(posts), period=self.period, topic_model=self.topic_model, seed=seed, **options
        ).estimates


def _given(posts: pl.DataFrame) -> pl.DataFrame:
    return posts.select(name for name in POST_COLUMNS if name in posts.columns)


def true_figures(posts: pl.DataFrame) -> pl.DataFrame:
    """Every cell by its definition, in code that shares nothing with the product's."""
    levels = []
    for pooled in product([False, True], repeat=3):
        keys = [pl.lit("all").alias(k) if p else k for k, p in zip(KEYS, pooled, strict=True)]
        authors = posts.group_by(*keys, "author").agg(pl.mean("positive", "negative"))
        levels.append(authors.group_by(KEYS).agg(pl.mean("positive", "negative"), authors=pl.len()))
    cells = pl.concat(levels).drop_nulls(KEYS).cast({"authors": pl.Float64})
    active = pl.col("authors").filter(topic="all").first().over("region", "period")
    return cells.with_columns(share=pl.col("authors") / active)


def with_labels(posts: pl.DataFrame, rate: float, skewed: bool, seed: int) -> pl.DataFrame:
    """Keep the profiles and geotags of some authors. If `skewed`, those in a random half of the
    regions are three times as likely to keep them."""
    random = np.random.default_rng(seed)
    authors = posts.select("author", "region").unique("author").sort("author")
    regions = authors["region"].unique().sort()
    favoured = regions.sample(fraction=0.5 * skewed, seed=seed)
    odds = np.where(authors["region"].is_in(favoured.implode()), SKEW, 1)
    kept = authors["author"].filter(random.random(len(odds)) < rate * odds / odds.mean())
    labelled = pl.col("author").is_in(kept.implode())
    hidden = pl.when(labelled).then(pl.col("^(profile_location|lat|lon)$"))
    return posts.with_columns(hidden, labelled=labelled)


def cikm(data: Path, split: str) -> Population:
    posts = pl.read_parquet(data / "cikm2010" / "posts.parquet")
    posts = posts.with_columns(pl.col("created_at").str.to_datetime(time_zone="UTC"))
    return Population.of(posts if split == "test" else posts.remove(split="test"), "week")


def geocov(data: Path, split: str) -> Population:
    """The authors whose geotags all lie in one region, without their profiles."""
    posts = pl.read_parquet(data / "geocov19" / "posts.parquet").drop("profile_location")
    posts = with_areas(posts if split == "test" else posts.remove(split="test"))
    settled = (pl.col("region").n_unique() == 1) & pl.col("region").is_not_null()
    return Population.of(posts.filter(settled.over("author")), "month")


def generated(authors: int) -> Population:
    return Population.of(generate(authors).rename({"true_region": "region"}), "week")

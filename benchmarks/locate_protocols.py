"""The location protocols: what a method is given, and how its answers are scored.

With `split="test"`, train and dev authors are labelled and test authors are scored. With
`split="dev"`, which is for tuning, no test author is labelled or scored.
"""

import gzip
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import isogloss
from isogloss.places.atlas import load_atlas
from isogloss.places.distance import distance_km
from isogloss.places.points import resolve_points
from isogloss.stats.metrics import calibration_error
from isogloss.tasks.locate.accuracy import NEAR_KM

POSTS_PER_AUTHOR = 20
_HOME = {"author": pl.String, "lat": pl.Float64, "lon": pl.Float64}


@dataclass(frozen=True)
class Protocol:
    unit: str
    posts: pl.DataFrame  # `id`, `author`, `text`; `lat` and `lon` where posts are the labels
    labels: pl.DataFrame | None  # `author`, with `lat` and `lon` or with `region`
    truth: pl.DataFrame  # the key, `region`, and perhaps `lat` and `lon`

    @property
    def key(self) -> str:
        return "author" if self.unit == "author" else "id"

    def with_share_of_labels(self, share: float, seed: int) -> "Protocol":
        return replace(self, labels=self.labels.sample(fraction=share, seed=seed))

    def locate(self, seed: int, **options: Any) -> pl.DataFrame:
        return isogloss.locate(
            self.posts, labels=self.labels, unit=self.unit, min_confidence=0, seed=seed, **options
        )

    def score(self, answers: pl.DataFrame) -> dict[str, float]:
        """Score whichever of the point, `region` and `confidence` the answers have."""
        truth = self.truth.rename(lambda name: name if name == self.key else f"true_{name}")
        both = truth.join(answers, on=self.key, how="left", validate="1:1")
        figures = {}
        if {"lat", "true_lat"} <= set(both.columns):
            km = distance_km(*both.select("lat", "lon", "true_lat", "true_lon"))
            figures["acc@161"] = 100 * np.mean(km < NEAR_KM)
            figures["mean km"], figures["median km"] = km.mean(), np.median(km)
        if "region" in both.columns:
            right = (both["region"] == both["true_region"]).fill_null(False).to_numpy()
            figures["region"] = 100 * right.mean()
            if "confidence" in both.columns:
                confidence = both["confidence"].fill_null(0).to_numpy()
                figures["calibration"] = calibration_error(confidence, right)
        return {name: float(value) for name, value in figures.items()}


def with_areas(table: pl.DataFrame) -> pl.DataFrame:
    """Add the `country` and `region` of each point, null at sea."""
    found = resolve_points(table["lat"], table["lon"], load_atlas())
    areas = found.select("row", "country", "region")
    numbered = table.with_row_index("row")
    return numbered.join(areas, on="row", how="left", maintain_order="left").drop("row")


def geotext(data: Path, split: str = "test") -> Protocol:
    """GeoText-partial: the training users have homes, but no text."""

    def users(name: str) -> pl.DataFrame:
        path = data / "geotext" / f"user_info.{name}.gz"
        with gzip.open(path, "rt", encoding="latin-1", newline="\n") as file:
            lines = [line.rstrip("\n").split("\t", 3) for line in file]
        return pl.DataFrame(lines, [*_HOME, "text"], orient="row").cast(_HOME)

    dev, test = users("dev"), users("test")
    train = pl.read_csv(
        data / "geotext" / "coords.train.tsv", separator="\t", has_header=False, schema=_HOME
    )
    posts = pl.concat([dev, test]).select("author", pl.col("text").str.split(" ||| "))
    # Only dev users have both text and a home, so tuning must share them out.
    labelled, scored = (dev, test) if split == "test" else (dev[::2], dev[1::2])
    labels = pl.concat([train, labelled.drop("text")])
    truth = with_areas(scored.drop("text"))
    return Protocol("author", _numbered(posts.explode("text")), labels, truth)


def cikm_authors(data: Path, split: str = "test") -> Protocol:
    posts = _table(data / "cikm2010", split)
    homes = posts.select("author", "region", "split").unique("author", maintain_order=True)
    labels, truth = homes.remove(split=split).drop("split"), homes.filter(split=split).drop("split")
    return Protocol("author", posts.select("id", "author", "text"), labels, truth)


def covid_posts(data: Path, split: str = "test") -> Protocol:
    """Posts geotagged in the US or the UK, each to be located from its own text."""
    posts = (
        with_areas(_table(data / "geocov19", split))
        .filter(pl.col("country").is_in(["US", "GB"]))
        .filter(pl.int_range(pl.len()).over("author") < POSTS_PER_AUTHOR)
    )
    shown = pl.when(pl.col("split") != split).then(pl.col("lat", "lon"))
    truth = posts.filter(split=split).select("id", "region")
    return Protocol("post", posts.select("id", "author", "text", shown), None, truth)


def _table(folder: Path, split: str) -> pl.DataFrame:
    posts = _numbered(pl.read_parquet(folder / "posts.parquet"))
    return posts if split == "test" else posts.remove(split="test")


def _numbered(posts: pl.DataFrame) -> pl.DataFrame:
    return posts.with_columns(id=pl.int_range(pl.len()).cast(pl.String))


PROTOCOLS: dict[str, Callable[[Path, str], Protocol]] = {
    "geotext": geotext,
    "cikm": cikm_authors,
    "covid": covid_posts,
}

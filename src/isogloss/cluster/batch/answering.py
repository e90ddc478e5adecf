"""`locate` and `train locate` on Spark."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from isogloss.cluster.batch.locating import SpreadLocator
from isogloss.cluster.batch.parts import Parts
from isogloss.cluster.batch.reading import SpreadCollection
from isogloss.compare.splits import check_some_train, without_tested
from isogloss.errors import warn
from isogloss.posts import Posts
from isogloss.read.dispatch import ROW
from isogloss.stats.totals import Keyed
from isogloss.tasks.locate import UNTRAINED, Locating
from isogloss.tasks.locate.asking import Asking
from isogloss.tasks.locate.evidence import Evidence
from isogloss.tasks.locate.labels import ColumnLabels, homes_of
from isogloss.tasks.locate.located import Located
from isogloss.tasks.locate.saving import save_locator


def locate(collection: SpreadCollection, locating: Locating, asking: Asking) -> Parts[pl.DataFrame]:
    unit = asking.unit
    parts = collection.by_author().map(lambda posts: locating.evidence(posts, unit)).kept()
    locator = SpreadLocator(parts, locating, unit)
    if not locator.trained:
        warn(UNTRAINED)
    sampled = locator.located.answers() if locator.located and locator.trained else None

    def answer(located: Located, own: pl.DataFrame) -> pl.DataFrame:
        answers, evidence = located.answers(), located.problem.evidence
        if sampled is not None:
            theirs = sampled[own["sampled"]].with_columns(own["row"])
            both = pl.concat([theirs, answers], how="diagonal_relaxed")
            answers = both.unique("row", keep="first").sort("row")
        firsts = np.unique(evidence.row_of_post, return_index=True)[1]
        place = evidence.posts.table.select(ROW).collect()[firsts]
        return asking.table(located, answers).hstack(place)

    return collection.in_order(locator.map(answer)).kept()


def train_locator(
    collection: SpreadCollection,
    locating: Locating,
    folder: Path,
    unit: str,
    label_column: str | None,
    split_column: str | None,
) -> dict[str, Any]:
    posts = collection.by_author()
    if split_column:
        posts = _without_test(posts.kept(), locating, split_column)
    codes = _region_codes(posts, locating, label_column) if label_column else {}

    def gather(part: Posts) -> tuple[Evidence, int]:
        evidence = locating.evidence(part, unit)
        if not label_column:
            return evidence, evidence.tags.height
        coded = pl.col(label_column).str.strip_chars().replace_strict(codes, default=None)
        labelled = Posts(part.table.with_columns(coded.cast(pl.String)), part.count)
        column = ColumnLabels(labelled, label_column, unit, locating.atlas)
        return column.as_tags(evidence), column.tagging(evidence).tags.height

    gathered = posts.map(gather).kept()
    locator = SpreadLocator(gathered.map(lambda pair: pair[0]), locating, unit)
    assert locator.located
    summary = locator.summary()
    # Authors' labels travel as geotags, and must not be counted as such.
    summary["coverage"] = summary["coverage"] | {"geotag": gathered.total(lambda pair: pair[1])}
    return save_locator(locator.located, summary, folder)


def _region_codes(posts: Parts[Posts], locating: Locating, column: str) -> dict[str, str]:
    """What a value means can depend on the others, so all the distinct ones are read together."""
    value = pl.col(column).cast(pl.String).str.strip_chars().replace("", None).alias("region")
    values = posts.total(lambda part: Keyed.of(part.table.select(value).collect())).table
    homes = homes_of(
        values.with_columns(author="region"), locating.atlas, f"--label-column {column}"
    )
    return dict(homes.select("author", "region").iter_rows())


def _without_test(posts: Parts[Posts], locating: Locating, column: str) -> Parts[Posts]:
    parts = posts.map(lambda part: without_tested(part, column))
    if (labels := locating.labels) is not None:
        is_test = parts.total(lambda pair: labels["author"].is_in(pair[1].implode()).to_numpy())
        locating.labels = labels.filter(~is_test)
    kept = parts.map(lambda pair: pair[0])
    check_some_train(kept.total(lambda part: part.count), column)
    return kept.filter(lambda part: part.count)

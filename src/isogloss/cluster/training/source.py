"""The input of `train` and `evaluate` on Spark: read on the executors, and sampled."""

from typing import Any

import polars as pl
from pyspark.sql import DataFrame

from isogloss.addresses import is_address
from isogloss.cluster.batch.engine import SparkEngine
from isogloss.cluster.batch.parts import Parts
from isogloss.cluster.batch.pieces import WHOLE_BYTES
from isogloss.cluster.batch.reading import stored_files
from isogloss.cluster.store import Store
from isogloss.cluster.training.limits import SAMPLE_POSTS, limit
from isogloss.errors import warn
from isogloss.posts import Posts
from isogloss.read import Collection
from isogloss.read.dispatch import ROW
from isogloss.read.self_reading import SelfReading
from isogloss.stats.splits import draws

_FIRST_ROWS = 1000


class SparkSource(SelfReading):
    def __init__(self, engine: SparkEngine, source: Any, task: str, seed: int) -> None:
        self.engine, self.source, self._task, self._seed = engine, source, task, seed
        self._most = limit(engine.session, SAMPLE_POSTS)

    def beginning(self) -> Any:
        if isinstance(self.source, DataFrame):
            return pl.DataFrame(self.source.limit(_FIRST_ROWS).toArrow())
        paths = self.source if isinstance(self.source, list | tuple) else [self.source]
        files = stored_files(Store(self.engine.session), self.source)
        if not any(map(is_address, paths)):
            return self.source
        small = [file for file in files if 0 < file.size <= WHOLE_BYTES]
        return self.engine.fetch(small[0].address) if small else None

    def read(self, **options: Any) -> Collection:
        spread = self.engine.read(self.source, **options)
        frames, kept = spread.frames, spread.ledger.kept
        if kept > self._most:
            # A locator needs whole authors. A classifier's first extra column holds its labels.
            key = "author" if self._task == "locate" else "id"
            is_labelled = self._task not in ("locate", "topics") and options["extra"]
            label = options["extra"][0] if is_labelled else None
            frames = sample(frames, self._most, key, label, self._seed)
        posts = Posts.of(pl.concat(frames.each()).drop(ROW))
        if posts.count < kept:
            warn(
                f"Using a random {posts.count:,} of {kept:,} posts: the limit is {self._most:,}. "
                f"The Spark setting {SAMPLE_POSTS} changes it."
            )
        return Collection(spread.ledger, spread.has_authors, spread.inputs, spread.timezone, posts)


def sample(
    frames: Parts[pl.DataFrame], most: int, key: str, label: str | None, seed: int
) -> Parts[pl.DataFrame]:
    """Keep the posts whose `key` has the lowest hashes, `most` at most. Labelled ones go first."""

    def ranks(posts: pl.DataFrame) -> pl.Series:
        # Methods draw their folds from the same names, so this draw must differ from theirs.
        drawn = pl.Series(draws("sample " + posts[key], seed))
        return drawn + (posts[label].fill_null("").str.strip_chars() == "") if label else drawn

    def lowest(*found: pl.Series) -> pl.Series:
        return pl.concat(found).bottom_k(most + 1)

    first_left_out = frames.total(lambda posts: lowest(ranks(posts)), lowest).max()
    return frames.map(lambda posts: posts.filter(ranks(posts) < first_left_out))

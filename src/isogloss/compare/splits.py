"""Which posts are kept for the test. An author is never on both sides."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from isogloss.errors import IsoglossError, check_choice, warn
from isogloss.posts import Posts
from isogloss.stats.splits import draws

SPLITS = ("author", "time")
TEST_SHARE = 0.2
_PARTS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "development", "val", "valid", "validation"), "dev"),
    **dict.fromkeys(("test", "testing"), "test"),
}


@dataclass(frozen=True)
class Split:
    by: str = "author"
    column: str | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("--split", self.by, SPLITS)
        if self.column and self.by != "author":
            raise IsoglossError(f"--split {self.by}: --split-column already splits. Give only one.")

    def mark(self, posts: Posts) -> tuple[Posts, pl.Series | None]:
        """Return the posts to use, and whether each is a test post; or None, if test authors are
        to be drawn with `draw` once it is known who has a label."""
        if self.column:
            return posts, _marked(posts, self.column)["test"]
        return _later(posts) if self.by == "time" else (posts, None)

    def draw(self, authors: pl.Series) -> pl.Series:
        """Return the test authors among distinct labelled ones."""
        # Methods draw their own folds from the same names, so this draw must differ from theirs.
        order = np.argsort(draws("test " + authors, self.seed))
        return authors.gather(order[: round(TEST_SHARE * len(authors))])


def without_tested(posts: Posts, column: str) -> tuple[Posts, pl.Series]:
    """Leave out altogether the authors who have a post marked `test`, and return them too."""
    table = _marked(posts, column)
    tested = table["author"].filter(table["test"]).unique()
    is_kept = ~pl.col("author").is_in(tested.implode())
    return Posts(posts.table.filter(is_kept), table.filter(is_kept).height), tested


def check_some_train(posts: int, column: str) -> None:
    if not posts:
        raise IsoglossError(f"--split-column {column}: every author is in test. Mark some train.")


def named_parts(cells: pl.Series) -> pl.Series:
    """Read a --split-column as train, dev or test. A blank is train."""
    given = cells.cast(pl.String).str.strip_chars().str.to_lowercase().replace("", None)
    strange = given.filter(~given.is_in(list(_PARTS)))
    if len(strange):
        raise IsoglossError(
            f"--split-column {cells.name}: has the value {strange[0]:.40}. Use train, dev and test."
        )
    return given.replace(_PARTS).fill_null("train")


def _marked(posts: Posts, column: str) -> pl.DataFrame:
    table = posts.table.select(*{"author", column}).collect()
    table = table.select("author", test=named_parts(table[column]) == "test")
    divided = table.filter(pl.col("test").n_unique().over("author") > 1)["author"].n_unique()
    if divided:
        warn(
            f"--split-column {column}: {divided:,} authors have posts both in test and outside it. "
            "None of their labels is used for training."
        )
    return table


def _later(posts: Posts) -> tuple[Posts, pl.Series]:
    """Test on the authors who appear last, and drop what the others posted from then on."""
    firsts = posts.table.group_by("author").agg(pl.min("created_at")).collect().drop_nulls()
    arrivals = firsts["created_at"].sort()
    cut = arrivals[int((1 - TEST_SHARE) * len(arrivals))] if len(arrivals) else None
    if cut is None or cut == arrivals[0]:
        raise IsoglossError(
            "--split time: the posts have no dates, or nearly all authors start at one moment. "
            "Name the dates with --column created_at=NAME, or use --split author."
        )
    is_past = (pl.col("created_at") < cut).fill_null(True)
    is_tested = pl.col("author").is_in(firsts.remove(is_past)["author"].implode())
    kept = posts.table.filter(is_past | is_tested)
    tested = kept.select(is_tested).collect().to_series()
    return Posts(kept, len(tested)), tested

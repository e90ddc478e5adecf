"""A user's labelled posts, in parts, as the methods take them."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from isogloss.classify.classifier import Labelled, Training
from isogloss.classify.presets import PAPER_SENTIMENTS, stems_text
from isogloss.compare.splits import TEST_SHARE, Split, named_parts
from isogloss.compare.text import parts
from isogloss.compare.text.labels import LabelReader
from isogloss.errors import IsoglossError, warn
from isogloss.posts import Posts
from isogloss.privacy import MIN_AUTHORS

MIN_POSTS = 20
_LANGUAGE_SHARE = 0.02  # below this, a language is more likely a slip in identifying it

_LABEL, _PART = pl.col("label"), pl.col("part")


@dataclass(frozen=True)
class Examples:
    rows: pl.DataFrame  # `text`, `wording`, `lang`, `author`, `label` (may be null) and `part`
    classes: list[str]

    @classmethod
    def read(
        cls, posts: Posts, column: str, reader: LabelReader, split: Split, preset: str | None
    ) -> "Examples":
        """Rows are in train unless the split names their part, by a column or by time."""
        posts, later = (posts, None) if split.column else split.mark(posts)
        names = dict.fromkeys(filter(None, ("text", "lang", "author", column, split.column)))
        table = posts.table.select(*names).collect()
        rows = table.select(
            "text",
            "lang",
            "author",
            wording=parts.wording(pl.col("text")),
            label=reader.read(table[column]),
            part=named_parts(table[split.column]) if split.column else pl.lit("train"),
        )
        if later is not None:
            rows = rows.with_columns(part=pl.when(later).then(pl.lit("test")).otherwise(_PART))
            rows = parts.without_copies_of(rows, "test")
        # A blank text teaches nothing. In a test that the user fixed, it counts like any other.
        rows = rows.filter(pl.col("text").str.contains(r"\S") | (_PART == "test"))
        if not rows["label"].count():
            raise IsoglossError(
                f"The column {column} gives no post with text a label. Fill it in, or name "
                "another with --label-column."
            )
        if stems_text(preset, reader.task.classes):
            rows = _as_in_the_paper(rows)
        if split.column:
            parts.warn_of_overlap(rows, split.column)
        return cls(rows, reader.in_order(rows["label"]))

    def part(self, name: str) -> pl.DataFrame:
        return self.rows.filter(_LABEL.is_not_null(), part=name)

    def with_test(self, seed: int) -> "Examples":
        return replace(self, rows=parts.with_test(self.rows, TEST_SHARE, seed))

    def with_dev(self, seed: int) -> "Examples":
        return replace(self, rows=parts.with_dev(self.rows, seed))

    def obstacle(self) -> str | None:
        """Say why no model can be fitted, if so."""
        train = self.part("train")
        if train.height < MIN_POSTS:
            return (
                f"Only {train.height} labelled posts are left for training, once some are held "
                f"out with all copies of their texts, and a model needs {MIN_POSTS}. Label more "
                "different posts, a few hundred if you can."
            )
        if train["label"].n_unique() < 2:
            return (
                f"Every training post is labelled {train['label'][0]}, and a model needs two "
                "classes or more. Add posts of another, or check --label-column."
            )
        if train["author"].n_unique() < MIN_AUTHORS:
            return (
                f"The training posts have {train['author'].n_unique()} authors, and a model keeps "
                f"only the words that {MIN_AUTHORS} used. Add posts by more people."
            )
        return None

    def training(self, checkpoint: Path | None = None) -> Training:
        taught = set(self.part("train")["label"].unique())
        classes = [name for name in self.classes if name in taught]
        if untaught := [name for name in self.classes if name not in taught]:
            warn(f"No training post is labelled {' or '.join(untaught)}, so no answer will be.")
        rows = self.rows.with_columns(pl.col("author").rank("dense").cast(pl.Int64) - 1)

        def labelled(name: str) -> Labelled:
            own = rows.filter(_LABEL.is_in(classes), part=name)
            labels = own["label"].cast(pl.Enum(classes)).to_physical().to_numpy().astype(np.int64)
            return Labelled(own["text"], labels, own["author"].to_numpy(writable=True))

        rest = rows.filter(_LABEL.is_null(), part="train")
        authors = rest["author"].to_numpy(writable=True)
        return Training(
            classes, labelled("train"), labelled("dev"), rest["text"], checkpoint, authors
        )

    def languages(self) -> list[str]:
        """The languages of the training text, commonest first."""
        shares = self.part("train")["lang"].drop_nulls().value_counts(normalize=True)
        common = shares.filter(pl.col("proportion") >= _LANGUAGE_SHARE)
        return common.sort("proportion", "lang", descending=[True, False])["lang"].to_list()


def _as_in_the_paper(rows: pl.DataFrame) -> pl.DataFrame:
    polar = _LABEL.is_in(PAPER_SENTIMENTS).fill_null(True)
    kept = rows.filter(polar, pl.col("lang").fill_null("en") == "en")
    if not kept["label"].count():
        raise IsoglossError(
            "--preset paper: keeps only English posts labelled negative or positive, and there "
            "are none. Leave the option out."
        )
    if lost := rows["label"].count() - kept["label"].count():
        warn(f"--preset paper leaves out {lost:,} labelled posts that are neutral or not English.")
    return kept

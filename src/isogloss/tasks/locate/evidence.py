"""Everything that the locator may know about each author, or each post."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.places.atlas import Atlas
from isogloss.places.mentions import find_mentions
from isogloss.places.profiles import read_profiles
from isogloss.places.spacy_mentions import find_mentions_with_spacy
from isogloss.posts import Posts
from isogloss.stats.row_sets import RowSets
from isogloss.stats.sparse import from_entries
from isogloss.tasks.dialect import DialectScorer
from isogloss.tasks.locate.dialects import Dialects
from isogloss.tasks.locate.homes import PLACE, TAG_COLUMNS, geotag_homes, geotags
from isogloss.tasks.locate.roster import Roster
from isogloss.text.batches import map_tokens
from isogloss.text.ngrams import Ngrams
from isogloss.text.tokens import Tokens

RECOGNISERS: dict[str, Callable[[Tokens, Atlas], pl.DataFrame]] = {
    "gazetteer": find_mentions,
    "spacy": find_mentions_with_spacy,
}
UNITS = ("author", "post")
HABITS = {
    "language": pl.col("lang"),
    "time_zone": pl.col("time_zone"),
    "hour": pl.col("created_at").dt.hour() // 2,
}
MAX_POSTS = 300  # of one author's text; feeds and bots add nothing after these


@dataclass(frozen=True)
class TextCounts:
    """What one batch of posts contributes. Batches merge by being listed in order."""

    rows: NDArray[np.int32]  # the distinct rows that the batch touches
    words: RowSets  # their n-grams
    places: pl.DataFrame  # readings of the places that they mention
    dialects: Dialects


@dataclass(frozen=True)
class Habit:
    values: pl.Series
    counts: csr_array  # (rows, values) posts


@dataclass(frozen=True)
class Evidence:
    """A row is an author or a post, as `unit` says."""

    unit: str
    authors: pl.Series  # (authors,)
    owners: NDArray[np.int32]  # (rows,) each row's author
    row_of_post: NDArray[np.int32]  # (posts,)
    words: RowSets
    habits: dict[str, Habit]
    dialects: Dialects
    mentions: csr_array  # (rows, handles) how often each is mentioned
    handles: pl.Series  # (handles,)
    own_handles: csr_array  # (rows, handles)
    places: pl.DataFrame  # readings
    profiles: pl.DataFrame  # readings
    tags: pl.DataFrame  # homes
    posts: Posts  # for a method that reads the text itself, while the collection is open

    def __len__(self) -> int:
        return len(self.owners)


class EvidenceCollector:
    """`count` runs on each batch of tokens, in any order or at once; `finish` joins the counts."""

    def __init__(
        self,
        posts: Posts,
        roster: Roster,
        atlas: Atlas,
        ngrams: Ngrams,
        unit: str = "author",
        recogniser: str = "gazetteer",
    ) -> None:
        self.ngrams, self.find_mentions = ngrams, RECOGNISERS[recogniser]
        self.posts, self.roster, self.atlas, self.unit = posts, roster, atlas, unit
        by_author = unit == "author"
        self.size = len(roster) if by_author else posts.count
        self.row_of_post = roster.of_post if by_author else np.arange(self.size, dtype=np.int32)

    def count(self, tokens: Tokens, first_post: int) -> TextCounts:
        span = slice(first_post, first_post + len(tokens))
        rows, groups = np.unique(self.row_of_post[span], return_inverse=True)
        if self.unit == "author":
            groups[self.roster.nth_post[span] >= MAX_POSTS] = -1
        grams = self.ngrams.count(tokens)
        words = RowSets(grams.indptr, grams.indices, self.ngrams.size).unite(groups, len(rows))
        mentioned = self.find_mentions(tokens, self.atlas)
        group = groups[mentioned["row"].to_numpy()]
        places = mentioned.with_columns(row=rows[group].astype(np.uint32)).filter(group >= 0)
        languages = self.posts.table.select("lang").slice(first_post, len(tokens)).collect()["lang"]
        chances = DialectScorer().chances(tokens, languages)
        return TextCounts(
            rows, words, _summed(places), Dialects.count(chances, self.row_of_post[span])
        )

    def finish(self, counts: list[TextCounts]) -> Evidence:
        rows = np.concatenate([part.rows for part in counts])
        owners = (
            np.arange(self.size, dtype=np.int32) if self.unit == "author" else self.roster.of_post
        )
        handles, mentions, own_handles = self._mentions(owners)
        tagged = self._columns(TAG_COLUMNS).filter(
            pl.any_horizontal(pl.col("lat", "place", "place_lat").is_not_null())
        )
        tags, doubtful_tags = geotags(tagged, self.atlas)
        return Evidence(
            unit=self.unit,
            authors=self.roster.names,
            owners=owners,
            row_of_post=self.row_of_post,
            words=RowSets.stack([part.words for part in counts]).unite(rows, self.size),
            habits={name: self._habit(value) for name, value in HABITS.items()},
            dialects=Dialects.merge(part.dialects for part in counts),
            mentions=mentions,
            handles=handles,
            own_handles=own_handles,
            places=_summed(pl.concat([*(part.places for part in counts), doubtful_tags])),
            profiles=self._profiles(),
            tags=geotag_homes(tags),
            posts=self.posts,
        )

    def _columns(self, names: list[str]) -> pl.DataFrame:
        table = self.posts.table.select(names).with_row_index("post")
        some = table.filter(pl.any_horizontal(pl.col(names).is_not_null())).collect()
        return some.with_columns(
            row=self.row_of_post[some["post"].to_numpy()].astype(np.uint32)
        ).drop("post")

    def _profiles(self) -> pl.DataFrame:
        """Read the profile as it stood at each row's last post in the input."""
        latest = self._columns(["profile_location"]).unique("row", keep="last").sort("row")
        readings = read_profiles(latest["profile_location"], self.atlas)
        return readings.with_columns(latest["row"].gather(readings["row"]))

    def _habit(self, value: pl.Expr) -> Habit:
        table = self.posts.table.select(value=value).collect().with_columns(row=self.row_of_post)
        counted = table.drop_nulls().group_by("row", "value").len()
        values = counted["value"].unique().sort()
        columns, shape = values.search_sorted(counted["value"]), (self.size, len(values))
        return Habit(
            values.cast(pl.String), from_entries(counted["row"], columns, counted["len"], shape)
        )

    def _mentions(self, owners: NDArray[np.int32]) -> tuple[pl.Series, csr_array, csr_array]:
        listed = self.posts.table.select(handle="mentions").with_row_index("post")
        pairs = listed.explode("handle").drop_nulls().collect()
        named = pl.concat([self.roster.handles, pairs["handle"]])
        numbers = named.rank("dense").cast(pl.Int32).to_numpy() - 1
        handles = named.gather(np.unique(numbers, return_index=True)[1])
        own, mentioned = numbers[: len(self.roster)][owners], numbers[len(self.roster) :]
        rows = self.row_of_post[pairs["post"].to_numpy()]
        others, shape = mentioned != own[rows], (self.size, len(handles))
        mentions = from_entries(rows[others], mentioned[others], 1, shape)
        return handles, mentions, from_entries(np.arange(self.size), own, 1, shape)


def _summed(readings: pl.DataFrame) -> pl.DataFrame:
    # Whole thousandths add up the same in any order.
    thousandths = (pl.col("weight") * 1000).round().cast(pl.Int64).sum()
    return readings.group_by("row", *PLACE, maintain_order=True).agg(thousandths / 1000)


def collect_evidence(
    posts: Posts, atlas: Atlas, ngrams: Ngrams, unit: str = "author", recogniser: str = "gazetteer"
) -> Evidence:
    collector = EvidenceCollector(posts, Roster.of(posts), atlas, ngrams, unit, recogniser)
    counts = map_tokens(
        lambda _, tokens, first: collector.count(tokens, first), posts, [], "Reading text"
    )
    return collector.finish(list(counts))

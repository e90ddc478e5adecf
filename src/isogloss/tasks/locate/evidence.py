"""Everything that the locator may know about each author, or each post."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.parallel import together
from isogloss.places.atlas import Atlas
from isogloss.places.mentions import find_mentions
from isogloss.places.spacy_mentions import find_mentions_with_spacy
from isogloss.posts import Posts
from isogloss.stats.row_sets import RowSets
from isogloss.tasks.dialect import DialectScorer
from isogloss.tasks.locate.dialects import Dialects
from isogloss.tasks.locate.fields import Fields, Habit
from isogloss.tasks.locate.homes import PLACE
from isogloss.tasks.locate.roster import Roster
from isogloss.text.batches import map_tokens
from isogloss.text.ngrams import Ngrams
from isogloss.text.tokens import Tokens, tokenize

RECOGNISERS: dict[str, Callable[[Tokens, Atlas], pl.DataFrame]] = {
    "gazetteer": find_mentions,
    "spacy": find_mentions_with_spacy,
}
UNITS = ("author", "post")
MAX_POSTS = 300  # of one author's text; feeds and bots add nothing after these
_MOSTLY = 0.85  # where fewer of a batch's posts are read, it pays to tokenise them again alone


@dataclass(frozen=True)
class TextCounts:
    """What one batch of posts contributes. Batches merge by being listed in order."""

    rows: NDArray[np.int32]  # the distinct rows that the batch touches
    words: RowSets  # their n-grams
    places: pl.DataFrame  # readings of the places that they mention
    dialects: Dialects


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
    """It starts by reading all but the text. `count` runs on each batch of tokens, in any order or
    at once, and `finish` joins the counts."""

    def __init__(
        self,
        posts: Posts,
        atlas: Atlas,
        ngrams: Ngrams,
        unit: str = "author",
        recogniser: str = "gazetteer",
    ) -> None:
        self.ngrams, self.find_mentions = ngrams, RECOGNISERS[recogniser]
        self.posts, self.roster, self.atlas, self.unit = posts, Roster.of(posts), atlas, unit
        self.owners, self.row_of_post = (
            np.arange(len(self.roster), dtype=np.int32),
            self.roster.of_post,
        )
        if unit == "post":
            self.owners, self.row_of_post = self.row_of_post, np.arange(posts.count, dtype=np.int32)
        self.fields = Fields(
            posts, self.row_of_post, self.roster.handles.gather(self.owners), atlas
        )

    def count(self, batch: pl.DataFrame, tokens: Tokens, first_post: int) -> TextCounts:
        """`batch` has the posts' `lang`."""
        span = slice(first_post, first_post + len(tokens))
        row_of_post = self.row_of_post[span]
        dialects = Dialects.count(DialectScorer().chances(tokens, batch["lang"]), row_of_post)
        is_read = (self.roster.nth_post[span] < MAX_POSTS) | (self.unit == "post")
        rows, groups = np.unique(row_of_post, return_inverse=True)
        groups[~is_read] = -1
        if is_read.mean() < _MOSTLY:
            tokens, groups = tokenize(tokens.texts.filter(is_read)), groups[is_read]
        grams = self.ngrams.count(tokens)
        words = RowSets(grams.indptr, grams.indices, self.ngrams.size).unite(groups, len(rows))
        mentioned = self.find_mentions(tokens, self.atlas)
        group = groups[mentioned["row"].to_numpy()]
        places = mentioned.with_columns(row=rows[group].astype(np.uint32)).filter(group >= 0)
        return TextCounts(rows, words, _summed(places), dialects)

    def finish(self, counts: list[TextCounts]) -> Evidence:
        fields = self.fields
        words, places = together(
            lambda: RowSets.merge([(part.rows, part.words) for part in counts], len(self.owners)),
            lambda: _summed(pl.concat([*(part.places for part in counts), fields.doubtful_tags])),
        )
        return Evidence(
            unit=self.unit,
            authors=self.roster.names,
            owners=self.owners,
            row_of_post=self.row_of_post,
            words=words,
            habits=fields.habits,
            dialects=Dialects.merge(part.dialects for part in counts),
            mentions=fields.mentions,
            handles=fields.handles,
            own_handles=fields.own_handles,
            places=places,
            profiles=fields.profiles,
            tags=fields.tags,
            posts=self.posts,
        )


def _summed(readings: pl.DataFrame) -> pl.DataFrame:
    # Whole thousandths add up the same in any order.
    thousandths = (pl.col("weight") * 1000).round().cast(pl.Int64).sum()
    return readings.group_by("row", *PLACE, maintain_order=True).agg(thousandths / 1000)


def collect_evidence(
    posts: Posts, atlas: Atlas, ngrams: Ngrams, unit: str = "author", recogniser: str = "gazetteer"
) -> Evidence:
    collector = EvidenceCollector(posts, atlas, ngrams, unit, recogniser)
    return collector.finish(list(map_tokens(collector.count, posts, ["lang"], "Reading text")))

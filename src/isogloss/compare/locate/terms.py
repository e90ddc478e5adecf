"""The words that mark each region, once a method has placed every author."""

import numpy as np
import polars as pl

from isogloss.posts import Posts
from isogloss.privacy import MIN_AUTHORS
from isogloss.stats.sparse import from_entries, row_shares
from isogloss.tasks.locate.located import Located
from isogloss.tasks.locate.roster import Roster
from isogloss.tasks.locate.whereabouts import ELSEWHERE, UNKNOWN
from isogloss.text.batches import map_tokens
from isogloss.text.tokens import HASHTAG, Tokens

TERMS = 10  # of each kind, for each region
_MIN_SCORE = 3  # standard deviations above chance
_MIN_LOCAL_AUTHORS = 3
_SPELLERS = 5  # authors in each batch whose spelling of a word is looked at


class Terms:
    """Who uses each word of at least 10 authors. Rarer words might identify someone."""

    def __init__(self, posts: Posts) -> None:
        roster = Roster.of(posts)

        def count(_: pl.DataFrame, tokens: Tokens, first: int) -> tuple[pl.DataFrame, pl.DataFrame]:
            at = np.flatnonzero(tokens.kinds <= HASHTAG)
            authors = roster.of_post[first + tokens.rows[at]]
            uses = pl.DataFrame({"at": at, "hash": tokens.hashes[at], "author": authors})
            uses = uses.unique(["hash", "author"], keep="first", maintain_order=True)
            some = uses.group_by("hash").head(_SPELLERS)
            spelled = some.select("hash", term=tokens.spellings(some["at"].to_numpy()))
            return uses.drop("at"), spelled

        used, spelled = zip(*map_tokens(count, posts, [], "Spelling words"), strict=True)
        uses = pl.concat(used).unique().filter(pl.len().over("hash") >= MIN_AUTHORS)
        words = (
            pl.concat(spelled)
            .join(uses, on="hash", how="semi")
            .group_by("hash")
            .agg(pl.col("term").str.to_lowercase().mode().min())
            .sort("hash")
            .with_row_index("word")
        )
        uses = uses.join(words, on="hash")
        self.terms = words["term"]
        self.users = from_entries(uses["word"], uses["author"], 1, (words.height, len(roster)))

    def top(self, located: Located) -> pl.DataFrame:
        """Return `region`, `learned_from`, `term`, `authors` and `score`.

        A word that no labelled author used is learned from the unlabelled alone: it belongs to a
        region only because the method put its users there.
        """
        problem, where = located.problem, located.whereabouts()
        owners, everyone = problem.evidence.owners, self.users.shape[1]
        rows_of = from_entries(owners, np.arange(len(owners)), 1, (everyone, len(owners)))
        chances = row_shares(rows_of) @ where.chances
        residents, users = chances.sum(axis=0), self.users.sum(axis=1)
        local = (self.users @ chances).tocoo()
        share = residents[local.col] / everyone
        expected = users[local.row] * share
        seen_labelled = self.users @ (rows_of @ problem.held) > 0
        table = pl.DataFrame(
            {
                "region": where.regions.gather(local.col),
                "learned_from": np.where(seen_labelled[local.row], "labelled", "unlabelled"),
                "term": self.terms.gather(local.row),
                "authors": users[local.row].astype(np.int64),
                "score": (local.data - expected) / np.sqrt(expected * np.abs(1 - share) + 1),
                "residents": residents[local.col],
            }
        )
        return (
            table.filter(
                pl.Series(local.data >= _MIN_LOCAL_AUTHORS),
                pl.col("score") >= _MIN_SCORE,
                pl.col("residents") >= MIN_AUTHORS,
                ~pl.col("region").is_in([UNKNOWN, ELSEWHERE]),
            )
            .with_columns(pl.col("score").cast(pl.Float64).round(1))
            .sort(-pl.col("residents"), "region", "learned_from", -pl.col("score"), "term")
            .filter(pl.int_range(pl.len()).over("region", "learned_from") < TERMS)
            .drop("residents")
        )

"""The `evidence` column: which signals, places and words decided an answer."""

import numpy as np
import polars as pl

from isogloss.posts import Posts
from isogloss.tasks.locate.locator import SIGNALS, Support
from isogloss.tasks.locate.problem import Problem
from isogloss.text.batches import map_tokens
from isogloss.text.ngrams import Ngrams
from isogloss.text.tokens import HASHTAG, Tokens

_DECISIVE = 0.3  # log-ratio
_SHOWN = 3  # places or words for each signal


def support_columns(support: dict[str, Support], rows: int) -> pl.DataFrame:
    """Return `signals`, the names of those that favour each answer, and their `ngrams` with
    any `weights` of attention."""
    names = [
        pl.when(pl.Series(support[s].strength > _DECISIVE)).then(pl.lit(s))
        for s in SIGNALS
        if s in support
    ]
    ngrams, weights = next(
        ((each.ngrams, each.weights) for each in support.values() if each.ngrams is not None),
        (np.full((rows, 1), -1), None),
    )
    weights = np.full(ngrams.shape, np.nan, np.float32) if weights is None else weights
    return pl.DataFrame({"ngrams": ngrams.astype(np.int32), "weights": weights}).select(
        pl.col("ngrams", "weights").arr.to_list(),
        signals=pl.concat_list(pl.lit(None, pl.String), *names).list.drop_nulls(),
    )


def evidence_column(
    answers: pl.DataFrame, placed: pl.DataFrame, problem: Problem, posts: Posts, ngrams: Ngrams
) -> pl.Series:
    """Return text such as "profile: Leeds; text: lufc, nowt; graph" for each placed row."""
    answered = answers.select("row", "source", "signals", "ngrams", "weights").hstack(
        placed.select("country", "region")
    )
    answered = answered.drop_nulls("country")
    signals = answered.select("row", signal="signals").explode("signal").drop_nulls()
    details = pl.concat(
        [
            _places(problem.evidence.profiles, answered, problem).with_columns(
                signal=pl.lit("profile")
            ),
            _places(problem.evidence.places, answered, problem).with_columns(
                signal=pl.lit("places")
            ),
            _words(answered, problem, posts, ngrams).with_columns(signal=pl.lit("text")),
        ]
    )
    listed = details.group_by("row", "signal").agg(
        pl.col("detail").unique(maintain_order=True).head(_SHOWN).str.join(", ")
    )
    said = (
        signals.join(listed, on=["row", "signal"], how="left", maintain_order="left")
        .group_by("row")
        .agg(
            said=pl.concat_str("signal", "detail", separator=": ", ignore_nulls=True).str.join("; ")
        )
    )
    both = answers.select("row", "source", placed["country"]).join(
        said, on="row", how="left", maintain_order="left"
    )
    text = pl.concat_str("source", "said", separator="; ", ignore_nulls=True).replace("", "prior")
    return both.select(evidence=pl.when(pl.col("country").is_not_null()).then(text)).to_series()


def _places(readings: pl.DataFrame, answered: pl.DataFrame, problem: Problem) -> pl.DataFrame:
    """Name the row's readings that agree with its answer, weightiest first."""
    atlas, region = problem.atlas, pl.col("region")
    agreeing = readings.join(
        answered.select("row", "country", answer="region"),
        on=["row", "country"],
        maintain_order="left",
    )
    name = pl.coalesce(
        "city",
        region.replace_strict(atlas.regions["region"], atlas.regions["name"], default=None),
        pl.col("country").replace_strict(
            atlas.countries["country"], atlas.countries["name"], default=None
        ),
    )
    agreeing = agreeing.filter((region == pl.col("answer")).fill_null(True), pl.col("weight") > 0.1)
    return agreeing.sort("weight", descending=True, maintain_order=True).select("row", detail=name)


def _words(answered: pl.DataFrame, problem: Problem, posts: Posts, ngrams: Ngrams) -> pl.DataFrame:
    """Spell the telling n-grams that are whole words. They are hashed, so this rereads the text."""
    wanted = (
        answered.select("row", "weights", column="ngrams")
        .explode("column", "weights")
        .filter(pl.col("column") >= 0)
        .with_row_index("order")
    )
    if wanted.is_empty():
        return wanted.select("row", detail=pl.lit(None, pl.String))
    row_of_post = problem.evidence.row_of_post
    is_wanted = np.zeros(ngrams.size, np.bool_)
    is_wanted[wanted["column"].to_numpy()] = True

    def spell(_: pl.DataFrame, tokens: Tokens, first: int) -> pl.DataFrame:
        columns = ngrams.word_columns(tokens)
        some = np.flatnonzero(is_wanted[columns] & (tokens.kinds <= HASHTAG))
        rows = row_of_post[first + tokens.rows[some]].astype(np.uint32)
        found = pl.DataFrame({"token": some, "row": rows, "column": columns[some]}).join(
            wanted, on=["row", "column"]
        )
        found = found.sort("token").unique("order", keep="first")
        word = pl.lit(tokens.spellings(found["token"].to_numpy()).str.to_lowercase())
        weight = pl.format("({}%)", (100 * pl.col("weights")).fill_nan(None).round().cast(pl.Int32))
        return found.select(
            "order", "row", detail=pl.concat_str(word, weight, separator=" ", ignore_nulls=True)
        )

    return (
        pl.concat(map_tokens(spell, posts, [], "Explaining"))
        .sort("order", maintain_order=True)
        .unique("order", keep="first", maintain_order=True)
        .drop("order")
    )

"""Each topic's words through time, with the words that enter and leave."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from isogloss.tasks.topics.layers import LearnedLayer
from isogloss.tasks.topics.vocabulary import Vocabulary

WORDS_A_PERIOD = 10
_CELL = ["topic", "number"]
_STANDARD_ERRORS = 3  # hundreds of words are tested, so a change must be this clear
_FACTOR = 1.5


def words_by_period(
    posts: pl.DataFrame,
    presence: csr_array,
    vocabulary: Vocabulary,
    period_of_day: pl.DataFrame,
    min_authors: int,
    learned: tuple[int, LearnedLayer] | None,
) -> pl.DataFrame:
    """`posts` has `author`, `day`, `topic` and `weight`; `presence` has shape (posts, words).

    A word enters or leaves when it joins or quits the list, and its rate in the topic also moved
    by more than chance since the topic's last list. Slipping from tenth to eleventh is no news.
    """
    days = period_of_day.sort("day").with_columns(number=pl.col("period").rle_id())
    posts = posts.join(days.select("day", "number"), on="day", how="left", maintain_order="left")
    rows, columns = presence.nonzero()
    uses: pl.DataFrame = posts[rows].with_columns(word=columns.astype(np.int64)).drop_nulls(_CELL)
    sizes = posts.group_by(_CELL).agg(size=pl.col("weight").cast(pl.Float64).sum())
    weight = pl.col("weight")
    counts = (
        uses.group_by(*_CELL, "word")
        .agg(weight.cast(pl.Float64).sum(), authors=pl.col("author").n_unique())
        .with_columns(
            chance=weight / weight.sum().over(_CELL),
            overall=weight.sum().over("word") / weight.sum(),
        )
    )
    known = counts.filter(pl.col("authors") >= min_authors)
    if learned:
        known = _with_modelled_chances(known, posts, vocabulary, *learned)
    chance = pl.col("chance")
    shown = (
        known.with_columns(score=chance.sqrt() * (chance / pl.col("overall")).log1p())
        .sort(pl.col("score").round(9), "word", descending=[True, False])
        .filter(pl.int_range(pl.len()).over(_CELL) < WORDS_A_PERIOD)
        .select(*_CELL, "word")
    )
    cells = shown.select(_CELL).unique().sort(_CELL)
    steps = cells.with_columns(before=pl.col("number").shift().over("topic")).drop_nulls()
    lists = {
        "words": shown,
        "entered": _risen("number", "before", steps, shown, counts, sizes),
        "left": _risen("before", "number", steps, shown, counts, sizes),
    }
    spelled = pl.lit(pl.Series(vocabulary.words, dtype=pl.String)).gather(pl.col("word"))
    table = cells.join(days.select("number", "period").unique(), on="number")
    for name, words in lists.items():
        joined = words.with_columns(word=spelled).group_by(_CELL).agg(pl.col("word").str.join(" "))
        table = table.join(joined.rename({"word": name}), on=_CELL, how="left")
    return table.sort(_CELL).select("topic", "period", pl.col(*lists).fill_null(""))


def _risen(
    now: str,
    then: str,
    steps: pl.DataFrame,
    shown: pl.DataFrame,
    counts: pl.DataFrame,
    sizes: pl.DataFrame,
) -> pl.DataFrame:
    """The words shown in one period of a step and not in the other, where their rate is lower.

    `now` and `then` name the two columns of `steps` that hold periods.
    """
    words = shown.rename({"number": now}).join(steps, on=["topic", now], maintain_order="left")
    listed = shown.rename({"number": then})
    words = words.join(listed, on=listed.columns, how="anti", maintain_order="left")
    for side, period in {"high": now, "low": then}.items():
        uses = counts.select(*_CELL, "word", "weight").rename({"number": period, "weight": side})
        posts = sizes.rename({"number": period, "size": f"{side}_size"})
        for table in (uses, posts):
            words = words.join(table, on=table.columns[:-1], how="left", maintain_order="left")
    return words.fill_null(0).filter(_is_clearly_higher())


def _is_clearly_higher() -> pl.Expr:
    high, low, high_size, low_size = map(pl.col, ("high", "low", "high_size", "low_size"))
    pooled = (high + low) / (high_size + low_size)
    error = (pooled * (1 - pooled) * (1 / high_size + 1 / low_size)).sqrt()
    high, low = high / high_size, low / low_size
    return (high - low > _STANDARD_ERRORS * error) & (high > _FACTOR * low)


def _with_modelled_chances(
    known: pl.DataFrame,
    posts: pl.DataFrame,
    vocabulary: Vocabulary,
    first: int,
    layer: LearnedLayer,
) -> pl.DataFrame:
    """Put a dynamic model's own chances in place of the counted ones."""
    own_column = {word: column for column, word in enumerate(layer.vocabulary.words)}
    columns = np.array([own_column.get(word, -1) for word in vocabulary.words], np.int64)
    topics, words = known["topic"].to_numpy() - first, columns[known["word"].to_numpy()]
    is_own = (topics >= 0) & (topics < layer.size) & (words >= 0)
    chances = known["chance"].to_numpy().copy()
    for (number,), period in posts.drop_nulls("number").group_by("number"):
        modelled = layer.method.word_chances_on(period["day"])
        if modelled is None:
            return known
        rows = is_own & (known["number"] == number).to_numpy()
        chances[rows] = modelled[topics[rows], words[rows]]
    return known.with_columns(chance=chances)

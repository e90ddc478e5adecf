"""What tells "Paris" from "Paris Hilton": the name, its case, and the tokens on either side."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.places.atlas import load_atlas
from isogloss.places.gazetteer import KINDS
from isogloss.places.lexicon import FREQUENCIES, with_frequencies
from isogloss.places.spelling import plain_name
from isogloss.text.tokens import CAPITALS, HASHTAG, LOWER, PUNCTUATION, TITLE, WORD, Tokens


def describe_mentions(
    tokens: Tokens, spans: pl.DataFrame
) -> tuple[NDArray[np.float32], pl.DataFrame]:
    """Return the features, shape (features, spans), and the cues. Saved weights depend on both."""
    first, rows = spans["mention"].to_numpy(), spans["row"].to_numpy()
    after = first + spans["length"].to_numpy()
    columns = list(_name(tokens, spans))
    # Corona is a town, but #coronavirus is not about it.
    tag = pl.when(pl.Series(tokens.kinds[first] == HASHTAG)).then(tokens.spellings(first))
    cues = spans.select(name="key", hashtag=tag.str.to_lowercase())
    for slot, beside, exists, is_name in (
        ("previous", first - 1, first > tokens.offsets[rows], np.isin(first, after)),
        ("following", after, after < tokens.offsets[rows + 1], np.isin(after, first)),
    ):
        beside = np.where(exists, beside, first)
        kind = np.where(exists, tokens.kinds[beside].astype(np.int8), -1)
        words = _words(tokens, beside, kind == WORD)
        titled = (kind == WORD) & (tokens.cases[beside] == TITLE)
        lower, title = words.select("english_lower", "english_title").to_numpy().T
        columns += [~exists, kind == WORD, kind == PUNCTUATION, kind == HASHTAG, is_name & exists]
        columns += [lower, titled, titled * lower, titled * title, 3 * titled * (title - lower)]
        columns.append((kind == WORD) & (tokens.cases[beside] == CAPITALS))
        cues = cues.with_columns(words["word"].alias(slot))
    return np.array(columns, dtype=np.float32), cues


def _words(tokens: Tokens, at: NDArray[Any], is_word: NDArray[np.bool_]) -> pl.DataFrame:
    _, first, index = np.unique(tokens.hashes[at], return_index=True, return_inverse=True)
    plain = tokens.spellings(at[first]).to_frame("word").select(plain_name(pl.col("word")))
    words = with_frequencies(plain, "word")[index]
    return words.select(
        pl.when(pl.lit(is_word)).then(pl.col(name)).alias(name) for name in words.columns
    ).fill_null(0)


def _name(tokens: Tokens, spans: pl.DataFrame) -> Iterator[NDArray[Any]]:
    first, rows = spans["mention"].to_numpy(), spans["row"].to_numpy()
    place = load_atlas().places[spans["place"]]
    alone = np.clip(spans["alone"].to_numpy(), 1e-3, 1 - 1e-3)
    yield from (alone, np.log(alone / (1 - alone)) / 4, spans["qualified"].to_numpy())
    yield np.log10(place["population"].clip(200).to_numpy()) - 5
    yield from ((place["kind"] == kind).to_numpy() for kind in KINDS)
    frequencies = with_frequencies(spans.select("key"), "key")
    yield from frequencies.select(FREQUENCIES).to_numpy().T
    yield 3 * (frequencies["english_lower"] - frequencies["english_title"]).to_numpy()
    letters = spans["key"].str.len_chars().to_numpy()
    yield from (letters == 2, letters == 3, spans["length"].to_numpy() > 1)
    yield ~spans["key"].str.contains(r"\p{Ll}").to_numpy()
    yield from (tokens.cases[first] == case for case in (TITLE, CAPITALS))
    is_hashtag = tokens.kinds[first] == HASHTAG
    yield from (is_hashtag, is_hashtag & (tokens.ends[first] - tokens.starts[first] > letters))
    # A capital says little in a post that is full of them.
    words = tokens.kinds == WORD
    counts = np.bincount(tokens.rows, words, len(tokens))[rows] + 1
    for marked in (tokens.cases != LOWER, tokens.cases == CAPITALS):
        yield np.bincount(tokens.rows, words & marked, len(tokens))[rows] / counts

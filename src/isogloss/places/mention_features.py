"""What tells "Paris" from "Paris Hilton": the name, its case, and the tokens on either side."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.places.atlas import load_atlas
from isogloss.places.gazetteer import KINDS
from isogloss.places.lexicon import FREQUENCIES, with_frequencies
from isogloss.places.spelling import plain_names
from isogloss.text.tokens import CAPITALS, HASHTAG, LOWER, PUNCTUATION, TITLE, WORD, Tokens


def describe_mentions(
    tokens: Tokens, spans: pl.DataFrame
) -> tuple[NDArray[np.float32], pl.DataFrame]:
    """Return the features, shape (features, spans), and the cues. Saved weights depend on both."""
    first, rows = spans["mention"].to_numpy(), spans["row"].to_numpy()
    after = first + spans["length"].to_numpy()
    columns = list(_name(tokens, spans))
    # Corona is a town, but #coronavirus is not about it.
    tagged = np.flatnonzero(tokens.kinds[first] == HASHTAG)
    tags = pl.Series(dtype=pl.String).extend_constant(None, spans.height)
    tags = tags.scatter(tagged, tokens.spellings(first[tagged]).str.to_lowercase())
    cues = spans.select(name="key").with_columns(hashtag=tags)
    starts_name, follows_name = np.zeros((2, len(tokens.kinds) + 1), np.bool_)
    starts_name[first] = follows_name[after] = True
    for slot, beside, exists, is_name in (
        ("previous", first - 1, first > tokens.offsets[rows], follows_name[first]),
        ("following", after, after < tokens.offsets[rows + 1], starts_name[after]),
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
    _, first, index = np.unique(tokens.hashes[at[is_word]], return_index=True, return_inverse=True)
    plain = plain_names(tokens.spellings(at[is_word][first])).to_frame("word")
    row = np.full(len(at), len(first))
    row[is_word] = index
    words = with_frequencies(plain, "word").select("word", "english_lower", "english_title")
    return pl.concat([words, words.clear(1).fill_null(0)], rechunk=True)[row]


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
    capitalised = (words & marked for marked in (tokens.cases != LOWER, tokens.cases == CAPITALS))
    counts, *others = (tokens.counts(marked)[rows] for marked in (words, *capitalised))
    yield from (some / (counts + 1) for some in others)

"""`--preset paper`: text as the papers prepared it.

The sentiment paper drops stop words, punctuation and other symbols, and stems what is left; the
tokeniser already folds case, repeated letters and links. The dialect paper states no such steps.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import polars as pl

from isogloss.text.stop_words import stop_words
from isogloss.text.tokens import EMOJI, HASHTAG, PUNCTUATION, WORD, Tokens, hash_words, tokenize

PRESETS = ("paper",)
PAPER_SENTIMENTS = ("negative", "positive")


def stems_text(preset: str | None, classes: Collection[str]) -> bool:
    return preset == "paper" and set(PAPER_SENTIMENTS) <= set(classes)


def tokenize_stems(texts: pl.Series) -> Tokens:
    return stems(tokenize(texts))


def stems(tokens: Tokens) -> Tokens:
    """Keep the content words, hashed as their Porter stems.

    `texts` stays as it was written, because VADER and pretrained encoders read that.
    """
    from Stemmer import Stemmer

    stops = stop_words().filter(lang="en")["hash"].to_numpy()
    is_stop = (tokens.kinds == WORD) & np.isin(tokens.hashes, stops)
    kept = np.flatnonzero(~is_stop & ~np.isin(tokens.kinds, (EMOJI, PUNCTUATION)))
    words = kept[np.isin(tokens.kinds[kept], (WORD, HASHTAG))]
    hashes = tokens.hashes.copy()
    if len(words):
        # Spellings that share a hash may stem apart, so the distinct spellings are stemmed.
        spelled = tokens.spellings(words).str.to_lowercase().str.replace(r"['’]s$", "")
        distinct = spelled.unique()
        stemmed = Stemmer("porter").stemWords(distinct.to_list())
        # The mark keeps each stem one token, however little of it is left.
        by_spelling = hash_words([f"#{stem}" for stem in stemmed])
        hashes[words] = spelled.replace_strict(distinct, pl.Series(by_spelling)).to_numpy()
    return replace(
        tokens,
        offsets=np.searchsorted(kept, tokens.offsets),
        hashes=hashes[kept],
        kinds=tokens.kinds[kept],
        cases=np.zeros(len(kept), np.uint8),
        starts=tokens.starts[kept],
        ends=tokens.ends[kept],
    )

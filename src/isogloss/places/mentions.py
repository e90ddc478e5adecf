"""Finding place names in posts."""

import polars as pl

from isogloss.places.atlas import Atlas
from isogloss.places.profiles import read_profiles
from isogloss.text.tokens import LOWER, Tokens


def find_mentions(tokens: Tokens, atlas: Atlas) -> pl.DataFrame:
    """Return readings of each mention, with its first token as `mention` and its `length`."""
    capitalised = (tokens.cases != LOWER).nonzero()[0]
    readings = read_profiles(tokens.spellings(capitalised), atlas, floor=0.3)
    token = capitalised[readings["row"].to_numpy()]
    return readings.with_columns(
        row=pl.Series(tokens.rows[token], dtype=pl.UInt32),
        mention=pl.Series(token, dtype=pl.UInt32),
        length=pl.lit(1, pl.UInt8),
    )

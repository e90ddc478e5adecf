"""Candidates as one frame, which is the handier form for training."""

import polars as pl

from isogloss.places.candidates import Candidates


def as_frame(candidates: Candidates) -> pl.DataFrame:
    """Return a row per candidate, with its span's columns and `key`."""
    spans = pl.DataFrame(candidates.spans).with_columns(key=candidates.keys)
    return spans[candidates.table["span"]].with_columns(**candidates.table)

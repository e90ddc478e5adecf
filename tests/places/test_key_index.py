import numpy as np
import polars as pl

from isogloss.places.key_index import KeyIndex


def test_every_equal_pair_is_found():
    index = KeyIndex(pl.Series(["b", "a", "b", "c"]))
    query, row = index.matches(pl.Series(["b", "z", "c", "b"]))
    assert sorted(zip(query, row, strict=True)) == [(0, 0), (0, 2), (2, 3), (3, 0), (3, 2)]


def test_unknown_keys_get_zeros():
    index = KeyIndex(pl.Series(["a", "b"]))
    assert index.values(pl.Series(["b", "z"]), np.array([3, 4])).tolist() == [4, 0]

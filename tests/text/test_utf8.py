import numpy as np
import polars as pl

from isogloss.text.utf8 import beyond_ascii, code_points, pieces


def test_code_points_agree_with_python_at_the_borders_of_each_length():
    codes = [0, 0x7F, 0x80, 0x7FF, 0x800, 0xFFFF, 0x10000, 0x10FFFF]
    texts = pl.Series(list(map(chr, codes)))
    assert code_points(texts).tolist() == codes
    assert beyond_ascii(texts).to_list() == [False] * 2 + [True] * 6


def test_pieces_may_be_absent_empty_or_damaged():
    data, sizes = np.frombuffer(b"ab\xe9c", np.uint8), np.array([2, 0, 0])
    assert pieces(data, np.array([0, -1, 4]), sizes).to_list() == ["ab", None, ""]
    assert pieces(data, np.array([2, -1, 4]), sizes).to_list() == ["\ufffdc", None, ""]

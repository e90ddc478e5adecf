import numpy as np
import pytest

from isogloss.estimate.withholding import withheld_cells


@pytest.mark.parametrize("seed", range(20))
def test_no_line_has_just_one_withheld_cell(seed):
    authors = np.random.default_rng(seed).gamma(2, 25, (6, 5, 4)).round()
    for axis in range(3):
        authors = np.concatenate([authors.sum(axis, keepdims=True), authors], axis)
    withheld = withheld_cells(authors, np.False_, np.False_)
    assert withheld[authors < 10].all()
    assert not withheld[0, 0, 0]
    assert not any((withheld.sum(axis) == 1).any() for axis in range(3))

import numpy as np
import pytest

from isogloss.estimate.withholding import withheld_cells


@pytest.mark.parametrize("seed", range(20))
def test_no_total_gives_away_one_cell_or_a_few_authors(seed):
    authors = np.random.default_rng(seed).gamma(2, 25, (6, 5, 4)).round() + 1
    for axis in range(3):
        authors = np.concatenate([authors.sum(axis, keepdims=True), authors], axis)
    withheld = withheld_cells(authors, authors, np.False_, np.False_)
    assert withheld[authors < 10].all()
    assert not withheld[0, 0, 0]
    for axis in range(3):
        hidden = (authors * withheld).sum(axis)
        assert not (withheld.sum(axis) == 1).any()
        assert ((hidden == 0) | (hidden >= 10)).all()
        assert withheld.all(axis)[withheld.take(0, axis)].all()

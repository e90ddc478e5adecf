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


def test_no_small_cell_follows_from_all_the_totals_together():
    """Solve for the hidden cells as an outsider could, with dense linear algebra."""
    shape = (6, 5, 3)
    with_total = [np.vstack([np.ones(length), np.eye(length)]) for length in shape]
    covers = np.kron(np.kron(*with_total[:2]), with_total[2])
    for seed in range(40):
        counts = covers @ np.random.default_rng(seed).negative_binomial(3, 0.08, np.prod(shape))
        cube = counts.reshape(7, 6, 4)
        hidden = withheld_cells(cube, cube, np.False_, np.zeros((6, 1), bool)).ravel()
        small, shown = covers[(counts > 0) & (counts < 10)], covers[~hidden]
        assert (abs(small - small @ np.linalg.pinv(shown) @ shown).max(axis=1) > 1e-6).all()
        assert hidden.mean() < 0.4

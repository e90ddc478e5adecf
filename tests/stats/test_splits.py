import numpy as np
import polars as pl

from isogloss.stats.splits import draws

KEYS = pl.Series([f"author{i}" for i in range(5000)])


def test_a_draw_depends_on_the_key_and_seed_alone():
    assert draws(KEYS[100:110], 0).tolist() == draws(KEYS, 0)[100:110].tolist()
    assert abs(np.corrcoef(draws(KEYS, 0), draws(KEYS, 1))[0, 1]) < 0.05


def test_draws_are_even():
    assert np.histogram(draws(KEYS, 0), 5, (0, 1))[0].min() > 900

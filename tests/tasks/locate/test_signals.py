import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array

from isogloss.tasks.locate.cells import Cells
from isogloss.tasks.locate.signals.background import Background
from isogloss.tasks.locate.signals.locality import local_votes
from isogloss.tasks.locate.signals.profile import (
    BUILT_IN,
    ProfileFit,
    ProfileWeigher,
    learn_reliability,
)
from isogloss.tasks.locate.signals.ridge import ridge


@pytest.fixture
def background():
    """Four equal cells, each in its own country and far from the others."""
    table = pl.DataFrame(
        {
            "country": list("ABCD"),
            "region": list("abcd"),
            "lat": 0.0,
            "lon": [0.0, 90, 180, -90],
            "guess": 0.0,
        }
    )
    return Background(Cells(table, table), np.full(4, 25.0))


def test_only_a_word_whose_users_are_neighbours_votes(background):
    counts = csr_array(np.float32([[9, 0, 0, 0], [5, 5, 5, 5], [1, 0, 0, 0]]))
    votes = local_votes(counts, background, lone=0.0).toarray()
    # Eight others, of whom two would be neighbours by chance, with a deviation of sqrt(1.5).
    assert votes[0].tolist() == pytest.approx([(8 - 2 - 1.5**0.5) / (8 - 2 + 2), 0, 0, 0], abs=1e-5)
    assert not votes[1:].any()


def test_ridge_converges_to_the_exact_solution():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(20, 30)), np.float32(random.normal(size=(20, 3)))
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    found = ridge(csr_array(x), y, np.full(20, 2, np.float32), passes=20)
    np.testing.assert_allclose(found, np.linalg.solve(x.T @ x + 2 * np.eye(30), x.T @ y), atol=1e-4)


def test_other_evidence_settles_a_split_profile(background):
    before, named = np.float32([[0.1, 0.7, 0.1, 0.1]]), csr_array(np.float32([[0.5, 0.5, 0, 0]]))
    after = ProfileWeigher(BUILT_IN, background).update(before, named)[0]
    assert after[1] > 0.75 > 0.15 < after[0]
    assert after[2:].sum() < 0.01


def test_profiles_are_trusted_as_far_as_geotags_bear_them_out(background):
    named = csr_array(np.eye(4, dtype=np.float32)[[0] * 2000])
    homes = csr_array(np.eye(4, dtype=np.float32)[[0] * 1400 + [1, 2, 3] * 200])
    flat = np.full((2000, 4), 0.25, np.float32)
    reliability = learn_reliability([ProfileFit.of(named, flat, homes, background)])
    after = ProfileWeigher(reliability, background).update(flat[:1], named[:1])
    assert after[0, 0] == pytest.approx(0.7, abs=0.02)

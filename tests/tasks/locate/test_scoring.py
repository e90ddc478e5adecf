"""The compiled steps from clues to probabilities, against values worked out by hand."""

import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array

from isogloss.tasks.locate.cells import Cells
from isogloss.tasks.locate.fused.first_guess import first_guess
from isogloss.tasks.locate.fused.shortlist import LISTED, Shortlist
from isogloss.tasks.locate.signals.background import Background
from isogloss.tasks.locate.signals.clues import Leaning, Votes
from isogloss.tasks.locate.signals.locality import local_votes


def spread_out(regions):
    """Equally likely cells round the equator, in these regions."""
    lon = np.linspace(0, 360, len(regions), endpoint=False) - 180
    table = pl.DataFrame({"country": "A", "region": regions, "lat": 0.0, "lon": lon, "guess": 0.0})
    return Background(Cells(table, table), np.ones(len(regions)))


def test_the_first_guess_multiplies_votes_and_leanings():
    background, zones = spread_out(list("abcd")), np.array([0, 0, 1, 1])
    clues = [
        Votes(csr_array(np.float32([[0.5, 0, 0, 0]])), trust=0.252),
        Leaning("one", np.log(np.float32([[1, 2]])), zones),
        Leaning("other", np.log(np.float32([[1, 9]])), zones),
        Leaning("by_cell", np.log(np.float32([[1, 5, 1, 1]]))),
        Leaning.flat("none", 1, 4),
    ]
    weights = {"votes": 2, "one": 1, "other": 0.5, "by_cell": 1, "none": 1}
    # The vote is 0.252 against an expected share of 0.252, so it doubles its cell before squaring.
    odds = np.array([4, 5, 6, 6])
    assert first_guess(clues, background, 1, weights)[0] == pytest.approx(odds / 21, abs=1e-5)


@pytest.mark.parametrize("cells", [3, 30, 200])
def test_the_likeliest_cells_are_listed_and_the_rest_keep_their_shares(cells):
    random = np.random.default_rng(0)
    guess = np.float32([*random.dirichlet(np.ones(cells), 20), np.full(cells, 1 / cells)])
    shortlist = Shortlist.of(guess.copy(), [], spread_out([str(n) for n in range(cells)]))
    best = np.argsort(-guess, axis=1, kind="stable")[:, :LISTED]
    assert shortlist.listed.tolist() == best.tolist()
    unchanged = shortlist.spread(np.exp(shortlist.features[:, :, 0]))
    np.testing.assert_allclose(unchanged, guess, rtol=1e-4)


def test_candidates_are_described_and_the_unlisted_as_the_least_of_them():
    background, listed = spread_out(list("aabc")), np.uint32([[1, 0]])
    votes, leaning = np.empty((9, 1, 3), np.float32), np.empty((2, 1, 3), np.float32)
    Votes(csr_array(np.float32([[2, 0, 1, 0]])), 1).describe(listed, background, votes)
    same_cell, same_region, total = np.exp(votes[[4, 7, 8], 0])
    assert [*same_cell, *same_region, *total] == pytest.approx([1, 9, 1, 9, 9, 9, 13, 13, 13])
    assert np.exp(votes[3, 0, 0]) == pytest.approx(1 + 2 / 0.502)
    Leaning("words", np.float32([[-1, 2, 3]]), np.array([0, 1, 2, 2])).describe(
        listed, background, leaning
    )
    assert leaning[0, 0].tolist() == [2, -1, -1]
    assert np.exp(-leaning[1, 0]) == pytest.approx([2, 5, 5])


def test_a_shortlist_s_own_regions_give_the_brier_score_of_all_regions():
    random, regions = np.random.default_rng(0), np.arange(60) // 2
    background = spread_out([f"{region:02}" for region in regions])
    guess, homes = np.float32(random.dirichlet(np.ones(60), 50)), random.integers(60, size=50)
    shortlist = Shortlist.of(guess.copy(), [], background)
    answers, truth = shortlist.regions(csr_array(np.eye(60)[homes]), background.cells)
    own = (np.exp(shortlist.features[:, None, :, 0]) @ answers)[:, 0] - truth
    whole = guess @ np.eye(30)[regions] - np.eye(30)[regions[homes]]
    np.testing.assert_allclose((own**2).sum(axis=1), (whole**2).sum(axis=1), atol=1e-5)


def test_a_word_in_few_of_many_cells_votes_as_one_in_many_does():
    background = spread_out([str(n) for n in range(20)])
    counts = np.zeros((2, 20), np.float32)
    counts[:, 0], counts[1, 1:] = 21, 1e-9
    votes = local_votes(csr_array(counts), background, lone=0.0).toarray()
    # Twenty others, of whom one would be a neighbour by chance.
    assert votes[:, 0] == pytest.approx([(20 - 1 - 0.95**0.5) / (20 - 1 + 2)] * 2, abs=1e-3)

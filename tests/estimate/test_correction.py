import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array

from isogloss.estimate.correction import find_correction
from isogloss.stats.softmax import softmax
from isogloss.tasks.locate.whereabouts import Audit, Whereabouts

LABELLED = np.array([0.4, 0.3, 0.1, 0.1, 0.1])


def scored(random, shares, size, strength=1.2, bias=0.0):
    """Homes, and the probabilities of a locator whose prior is the labelled authors' spread."""
    homes = random.choice(5, size, p=shares)
    evidence = strength * np.eye(5)[homes] + random.standard_normal((size, 5))
    return homes, csr_array(np.float32(softmax(strength * evidence + np.log(LABELLED) + bias)))


def trial(shares, seed=0, labels=1500, **locator):
    random = np.random.default_rng(seed)
    homes, audited = scored(random, LABELLED, labels, **locator)
    truth, chances = scored(random, shares, 4000, **locator)
    summed = Whereabouts(pl.Series(list("ABCDE")), chances)
    correction = find_correction(summed, Audit(audited, homes, np.arange(4000), chances), 4000)
    where = correction.applied(summed, np.arange(4000))
    return summed, where, correction.skew, np.bincount(truth, minlength=5)


def variation(where, truth):
    return abs(where.chances.sum(axis=0) - truth).sum() / 2 / truth.sum()


def test_a_skew_is_found_and_undone():
    summed, where, skew, truth = trial([0.15, 0.15, 0.3, 0.2, 0.2], labels=8000)
    assert variation(summed, truth) > 0.2
    assert variation(where, truth) < variation(summed, truth) / 4
    assert skew > 0.5
    assert where.chances.sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_no_skew_is_invented():
    _, where, skew, truth = trial(LABELLED)
    assert variation(where, truth) < 0.025
    assert skew < 0.15


def test_a_locator_that_favours_a_region_is_corrected():
    summed, where, _, truth = trial(LABELLED, bias=np.array([0, 0, 1, 0, 0]))
    assert variation(summed, truth) > 0.06
    assert variation(where, truth) < 0.03


def test_totals_intervals_hold_the_truth():
    held = []
    for seed in range(30):
        shares = softmax(np.log(LABELLED) + np.random.default_rng([1, seed]).normal(0, 0.4, 5))
        _, where, _, truth = trial(shares, seed, labels=500)
        total = where.chances.sum(axis=0)
        unsure = total - where.chances.power(2).sum(axis=0)
        held.append(abs(total - truth) < 1.645 * np.sqrt(unsure + where.doubt * unsure**2))
    assert 0.83 <= np.mean(held) <= 0.97


def test_too_few_labels_correct_nothing_and_leave_doubt():
    summed, where, skew, _ = trial(LABELLED, labels=10)
    assert skew is None
    assert (where.chances != summed.chances).nnz == 0
    assert where.doubt > 0

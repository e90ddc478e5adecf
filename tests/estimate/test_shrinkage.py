import numpy as np

from isogloss.estimate.shrinkage import shrink


def test_quiet_cells_are_flattened_and_a_loud_one_is_not():
    seen = np.append(np.random.default_rng(0).normal(0, 0.1, 500), 1.0)
    ones = np.ones_like(seen)
    means, variances = shrink(seen, ones, ones * 0.01, ones > 0)
    assert means[:-1].std() < 0.02
    assert means[-1] > 0.9
    assert 0.005 < variances[-1] < 0.02


def test_a_diluted_effect_is_recovered_with_an_honest_variance():
    random = np.random.default_rng(0)
    effects, ones = random.normal(0, 0.3, 2000), np.ones(2000)
    means, variances = shrink(
        effects / 2 + random.normal(0, 0.1, 2000), ones / 2, ones / 100, ones > 0
    )
    assert 0.87 < np.mean(abs(means - effects) < 1.645 * np.sqrt(variances)) < 0.93

import numpy as np
import pytest

from isogloss.stats.softmax import softmax
from isogloss.tasks.locate.fused.ranker import Ranker, best_temperature, train_ranker


def examples(seed):
    """The right candidate has the largest product of two features, which no linear score finds."""
    features = np.random.default_rng(seed).standard_normal((4000, 4, 3), np.float32)
    features[:, :, 0] = 0
    right = np.eye(4, dtype=np.float32)[(features[:, :, 1] * features[:, :, 2]).argmax(axis=1)]
    return features, right


def test_it_learns_how_features_combine_and_rankers_average():
    features, right = examples(0)
    rankers = [train_ranker(features, np.stack([right, right], axis=1), seed) for seed in (0, 1)]
    features, right = examples(1)
    scores = Ranker.average(rankers).scores(features)
    assert (scores.argmax(axis=1) == right.argmax(axis=1)).mean() > 0.85
    np.testing.assert_allclose(
        scores, np.mean([r.scores(features) for r in rankers], axis=0), atol=1e-3
    )


def test_the_temperature_undoes_overconfidence():
    random = np.random.default_rng(0)
    scores = random.standard_normal((5000, 5))
    right = random.multinomial(1, softmax(scores))
    assert best_temperature(2 * scores, right, np.eye(5)) == pytest.approx(2, abs=0.15)

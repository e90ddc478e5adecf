import numpy as np

from isogloss.tasks.locate.fused.ranker import Ranker, train_ranker


def examples(seed):
    """The right candidate has the largest product of two features, which no linear score finds."""
    features = np.random.default_rng(seed).standard_normal((4000, 4, 3), np.float32)
    features[:, :, 0] = 0
    right = np.eye(4, dtype=np.float32)[(features[:, :, 1] * features[:, :, 2]).argmax(axis=1)]
    return features, right


def test_it_learns_how_features_combine_and_rankers_average():
    features, right = examples(0)
    targets = np.stack([right, right], axis=1)
    rankers = [train_ranker(np.split(features, 2), targets, seed) for seed in (0, 1)]
    features, right = examples(1)
    scores = Ranker.average(rankers).scores(features)
    assert (scores.argmax(axis=1) == right.argmax(axis=1)).mean() > 0.85
    np.testing.assert_allclose(
        scores, np.mean([r.scores(features) for r in rankers], axis=0), atol=1e-3
    )

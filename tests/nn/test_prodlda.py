from math import log

import pytest
import torch

from isogloss.nn.device import seeded
from isogloss.nn.prodlda import UNLABELLED, ProdLda


@pytest.fixture
def network():
    return ProdLda(5, 3, 2, 4, classes=2, dropout=0)


def test_divergence_from_the_prior(network):
    # With two topics the prior starts at mean 0 and variance 1/2.
    mean, variance = torch.tensor([[0.0, 0], [1, 0]]), torch.tensor([[0.5, 0.5], [0.5, 1]])
    expected = [0, 1 + (1 - log(2)) / 2]
    assert network.divergence(mean, variance.log()).tolist() == pytest.approx(expected, abs=1e-6)


def test_only_labelled_posts_add_to_the_loss(network):
    counts, vectors = torch.eye(4, 5), torch.eye(4, 3)
    for weights in network.label_head.parameters():
        torch.nn.init.zeros_(weights)

    def loss(*labels):
        with seeded(0):
            return network.loss(counts, vectors, torch.tensor(labels), 3).item()

    # The head guesses evenly, so one label among four posts costs 3 ln 2 / 4.
    added = loss(1, *[UNLABELLED] * 3) - loss(*[UNLABELLED] * 4)
    assert added == pytest.approx(3 * log(2) / 4, abs=1e-5)

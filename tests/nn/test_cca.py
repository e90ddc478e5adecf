import pytest

pytest.importorskip("torch")

import torch

from isogloss.nn.cca import LinearCCA, total_correlation
from isogloss.nn.device import seeded


def test_one_column_gives_the_size_of_pearsons_correlation():
    first, second = torch.tensor([[1.0], [2], [3], [4]]), torch.tensor([[-1.0], [-3], [-2], [-4]])
    # The centred products sum to -4, and each view's squares to 5.
    assert total_correlation(first, second, ridge=0).item() == pytest.approx(0.8)


def test_the_projection_finds_what_two_views_share():
    with seeded(0):
        shared, own, other = torch.randn(3, 2000, 1)
    first, second = torch.hstack([shared + own, own]) + 5, torch.hstack([other, 3 * shared - other])
    cca = LinearCCA(2)
    cca.fit(first, second, ridge=1e-6)
    covariance = torch.cov(cca(first, second).T)
    assert covariance.diagonal().tolist() == pytest.approx([1] * 4, abs=1e-2)
    assert covariance.diagonal(2).tolist() == pytest.approx([1, 0], abs=0.06)

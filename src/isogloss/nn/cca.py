"""Canonical correlation of two views, as a loss and as a projection."""

import torch
from torch import Tensor, nn


def total_correlation(first: Tensor, second: Tensor, ridge: float) -> Tensor:
    """The objective of Andrew, Arora, Bilmes and Livescu (2013), Deep CCA.

    It is the sum of the singular values of T = S11^(-1/2) S12 S22^(-1/2), where the S are
    covariances, with `ridge` added to each view's variances. Both views are (rows, width).
    """
    with torch.autocast(first.device.type, enabled=False):
        _, between = _whitened(torch.cat([first, second], dim=1).float(), ridge)
        return torch.linalg.svdvals(between).sum().float()  # type: ignore[no-any-return]


class LinearCCA(nn.Module):
    """[(H1 - m1) A1, (H2 - m2) A2], with the A that make matching columns most correlated
    (Hotelling 1936). Two views of shape (rows, width) give (rows, 2 * width)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mean = nn.Buffer(torch.zeros(2 * width))
        self.axes = nn.Buffer(torch.eye(2 * width))

    @torch.no_grad()
    def fit(self, first: Tensor, second: Tensor, ridge: float) -> None:
        both = torch.cat([first, second], dim=1)
        whiteners, between = _whitened(both, ridge)
        left, _, right = torch.linalg.svd(between)
        self.mean.copy_(both.mean(dim=0))
        self.axes.copy_(torch.block_diag(whiteners[0].T @ left, whiteners[1].T @ right.T))  # type: ignore[no-untyped-call]

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        return (torch.cat([first, second], dim=1) - self.mean) @ self.axes


def _whitened(both: Tensor, ridge: float) -> tuple[list[Tensor], Tensor]:
    """Return the matrix that whitens each view, and the covariance between the whitened views.

    Cholesky factors give the same correlations as square roots, and their gradient stays finite
    when eigenvalues coincide.
    """
    width = both.shape[1] // 2
    covariance = torch.cov(both.T).double()
    identity = torch.eye(width, dtype=torch.float64, device=both.device)
    whiteners = [
        torch.linalg.solve_triangular(
            torch.linalg.cholesky(own + ridge * identity), identity, upper=False
        )
        for own in (covariance[:width, :width], covariance[width:, width:])
    ]
    return whiteners, whiteners[0] @ covariance[:width, width:] @ whiteners[1].T

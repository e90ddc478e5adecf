"""Products of a fixed sparse matrix with a learned dense one."""

from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from isogloss.nn.device import to_tensor


class SparseMatrix:
    """A constant matrix on the device: `matrix @ dense` has a gradient for `dense`.

    torch's own sparse tensors transpose the matrix again in every backward pass. Here that is done
    once, and each product is a bag of embeddings, which has fast kernels in every precision.
    """

    def __init__(self, matrix: csr_array) -> None:
        self._matrix = matrix
        self._offsets = to_tensor(matrix.indptr.astype(matrix.indices.dtype))
        self._columns = to_tensor(matrix.indices)
        self._values = to_tensor(matrix.data.astype(np.float32))

    @cached_property
    def transposed(self) -> "SparseMatrix":
        return SparseMatrix(csr_array(self._matrix.T))

    def __matmul__(self, dense: Tensor) -> Tensor:
        if torch.is_autocast_enabled(dense.device.type):
            dense = dense.to(torch.get_autocast_dtype(dense.device.type))
        return _Product.apply(self, dense)  # type: ignore[no-any-return]

    def _times(self, dense: Tensor) -> Tensor:
        return nn.functional.embedding_bag(
            self._columns,
            dense.detach().contiguous(),
            self._offsets,
            mode="sum",
            per_sample_weights=self._values.to(dense.dtype),
            include_last_offset=True,
        )


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, matrix: SparseMatrix, dense: Tensor) -> Tensor:
        context.matrix = matrix
        return matrix._times(dense)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, context.matrix.transposed._times(gradient)


class SparseLinear(nn.Module):
    """X W + b, for sparse X of shape (rows, inputs). Returns shape (rows, outputs)."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(nn.init.xavier_uniform_(torch.empty(inputs, outputs)))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, rows: SparseMatrix) -> Tensor:
        product = rows @ self.weight
        return product + self.bias.to(product.dtype)

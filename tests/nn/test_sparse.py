import numpy as np
import pytest
from scipy.sparse import csr_array

pytest.importorskip("torch")

import torch

from isogloss.nn.device import best_device, to_array, to_tensor
from isogloss.nn.sparse import SparseLinear, SparseMatrix

ROWS = csr_array([[1.0, 2, 0], [0, 0, 0], [0, 3, 0], [4, 0, 0]])


def test_a_sparse_layer_and_its_gradient():
    layer = SparseLinear(3, 1).to(best_device())
    layer.load_state_dict({"weight": torch.tensor([[1.0], [10], [100]]), "bias": torch.ones(1)})
    result = layer(SparseMatrix(ROWS))
    result.backward(to_tensor(np.array([[1], [2], [3], [4]], np.float32)))
    assert to_array(result)[:, 0].tolist() == [22, 1, 31, 5]
    assert to_array(layer.weight.grad)[:, 0].tolist() == [1 + 16, 2 + 9, 0]


def test_mixed_precision_keeps_float32_gradients():
    dense = torch.ones(3, 2, device=best_device(), requires_grad=True)
    with torch.autocast(best_device().type, torch.bfloat16):
        product = SparseMatrix(ROWS) @ dense
    product.sum().backward()
    assert (product.dtype, dense.grad.dtype) == (torch.bfloat16, torch.float32)
    assert to_array(dense.grad)[:, 0].tolist() == [5, 5, 0]

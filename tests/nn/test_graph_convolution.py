"""On the path 0 - 1 - 2, beside a lone node 3, with one value for each node."""

from math import log, sqrt, tanh

import numpy as np
import pytest
from scipy.sparse import csr_array

pytest.importorskip("torch")

import torch

from isogloss.nn.device import best_device, to_array, to_tensor
from isogloss.nn.graph_convolution import GraphConvolution, HighwayConvolution
from isogloss.nn.sparse import SparseMatrix

LINK = 1 / sqrt(2 * 3)  # degrees count the self-loop
LINKS = [[1 / 2, LINK, 0, 0], [LINK, 1 / 3, LINK, 0], [0, LINK, 1 / 2, 0], [0, 0, 0, 1]]
STATES = [1, 0, -2, 3]
SMOOTHED = [1 / 2, -LINK, -1, 3]
CANDIDATES = [tanh(2 * value - 1) for value in SMOOTHED]  # W = 2 and b = -1


def through(layer):
    torch.nn.init.constant_(layer.linear.weight, 2)
    torch.nn.init.constant_(layer.linear.bias, -1)
    states = to_tensor(np.array(STATES, np.float32)[:, None])
    return to_array(layer.to(best_device())(SparseMatrix(csr_array(LINKS)), states))[:, 0]


def test_a_convolution_adds_its_bias_after_smoothing():
    assert through(GraphConvolution(1)) == pytest.approx(CANDIDATES, abs=1e-6)


def test_a_gate_is_set_by_the_nodes_own_state():
    layer = HighwayConvolution(1)
    torch.nn.init.constant_(layer.gate.weight, log(3))
    torch.nn.init.zeros_(layer.gate.bias)
    openings = [3 / 4, 1 / 2, 1 / 10, 27 / 28]  # 3^h / (1 + 3^h)
    expected = [t * c + (1 - t) * h for t, c, h in zip(openings, CANDIDATES, STATES, strict=True)]
    assert through(layer) == pytest.approx(expected, abs=1e-6)


def test_gates_start_nearly_closed():
    assert through(HighwayConvolution(1))[1] == pytest.approx(0.018 * CANDIDATES[1], abs=1e-4)

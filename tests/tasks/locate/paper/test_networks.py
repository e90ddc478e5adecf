from math import tanh

import numpy as np
import pytest
from scipy.sparse import csr_array

pytest.importorskip("torch")

import torch

from isogloss.nn.device import best_device, seeded, to_array
from isogloss.nn.sparse import SparseLinear, SparseMatrix
from isogloss.synthetic import generate
from isogloss.tasks.locate.paper.dcca import Encoders
from isogloss.tasks.locate.paper.gcn import GcnLocator, GcnNetwork, within_reach
from isogloss.tasks.locate.paper.perceptron import Perceptron

TEXT = csr_array([[1.0], [0], [-2], [0]])
# A chain in which each node hears itself and the next.
LINKS = csr_array([[0.5, 0.5, 0, 0], [0, 0.5, 0.5, 0], [0, 0, 0.5, 0.5], [0, 0, 0, 1]])


def with_unit_weights(network):
    for name, values in network.named_parameters():
        torch.nn.init.constant_(values, name.endswith("weight"))
    return network.to(best_device()).eval()


def test_a_gcn_of_depth_two_by_hand():
    network = with_unit_weights(GcnNetwork(1, 1, 2, depth=2, gates=False, dropout=0.5))
    first, third = tanh(tanh(1) / 2), tanh(tanh(-2) / 2)  # after one convolution; the second too
    links = SparseMatrix(LINKS)
    states = to_array(network(SparseMatrix(TEXT), links, links))[:, 0]
    assert states == pytest.approx([(first + third) / 2, third, third / 2, 0])


def test_the_perceptron_and_the_encoders_by_hand():
    perceptron = with_unit_weights(Perceptron(SparseLinear(1, 1), 1, 2, dropout=0.5))
    assert to_array(perceptron(SparseMatrix(TEXT)))[:, 0].tolist() == [1, 0, 0, 0]
    text, graph = with_unit_weights(Encoders(1, 4, width=2, components=1))(TEXT, LINKS)
    assert (text[:, 0].tolist(), graph[:, 0].tolist()) == ([2, 0, 0, 0], [2, 2, 2, 2])


def test_reach_grows_by_a_link_at_each_hop():
    assert within_reach(LINKS, np.array([0]), 2).tolist() == [0, 1, 2]


def test_leaving_out_far_nodes_changes_nothing(problem_of):
    locator = GcnLocator(width=8, epochs=2, depth=2).fit(problem_of(generate(400)))
    few = np.arange(3)
    with seeded(0), torch.no_grad():
        assert len(within_reach(locator.links, few, 2)) < 400
        near_only = to_array(locator.network(*locator._inputs(few)))
    assert near_only == pytest.approx(locator.representations(few), abs=1e-6)

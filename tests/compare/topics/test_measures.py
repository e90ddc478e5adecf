from math import log

import numpy as np
import pytest
from scipy.sparse import csr_array

from isogloss.compare.topics import measures


def test_npmi():
    presence = csr_array(np.array([[1, 1, 1, 0, 0], [1, 1, 0, 1, 0], [0, 0, 1, 1, 0], [0] * 5]))
    leaders = np.array([[0, 1], [0, 2], [0, 4]])
    assert measures.Coherence(leaders, presence).by_topic() == pytest.approx([1, 0, -1])
    apart = measures.Coherence(np.array([[0, 1]]), csr_array(np.eye(2))).by_topic()
    assert apart == pytest.approx([log(1e-12 / 0.25) / -log(1e-12)])


def test_inverted_rank_biased_overlap():
    assert measures.inverted_overlap(np.array([[1, 2], [1, 2]])) == pytest.approx(0)
    assert measures.inverted_overlap(np.array([[1, 2], [3, 4]])) == 1
    # Nothing is shared at depth 1 and all at depth 2: 0.81 + 0.81 / 9.
    assert measures.inverted_overlap(np.array([[1, 2], [2, 1]])) == pytest.approx(0.1)
    assert measures.inverted_overlap(np.array([[1, 2]])) is None


def test_distinct_share():
    assert measures.distinct_share(np.array([[1, 2], [2, 3]])) == 0.75


def test_embedding_coherence():
    assert measures.embedding_coherence(np.array([[[2, 0], [1, 0], [0, 3]]])) == pytest.approx(
        1 / 3
    )


def test_agreement():
    assert measures.agreement(np.array([0, 0, 1, 1]), np.array([*"bbaa"])) == pytest.approx(1)
    assert measures.agreement(np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])) == pytest.approx(0)
    # One bit is shared, and the entropies are one bit and two.
    assert measures.agreement(np.array([0, 0, 1, 1]), np.arange(4)) == pytest.approx(2 / 3)

import numpy as np
import pytest
from scipy.sparse import csr_array

from isogloss.tasks.locate.paper.propagation import propagate

PATH = csr_array([[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1], [0, 0, 1, 0]], dtype=np.float32)
ENDS = csr_array([[1, 0], [0, 0], [0, 0], [0, 1]], dtype=np.float32)


def test_labels_fade_along_a_path():
    assert propagate(PATH, ENDS, 1).toarray().tolist() == [[0, 0], [1, 0], [0, 1], [0, 0]]
    twice = [[1 / 2, 0], [1, 1 / 2], [1 / 2, 1], [0, 1 / 2]]
    assert propagate(PATH, ENDS, 2).toarray() == pytest.approx(np.array(twice))

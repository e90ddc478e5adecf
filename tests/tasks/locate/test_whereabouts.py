import numpy as np
import polars as pl
from scipy.sparse import csr_array

from isogloss.tasks.locate.roster import numbered
from isogloss.tasks.locate.whereabouts import Whereabouts, is_unknown


def test_blocks_join_in_the_authors_order_and_the_rest_are_unknown():
    blocks = [
        (np.array([3, 0]), csr_array(np.float32([[0.5, 0.25, 0.25], [0, 0, 0]]))),
        (np.array([1]), csr_array(np.float32([[1, 0, 0]]))),
    ]
    where = Whereabouts.joined(pl.Series(["US-TX", "FR-~", "DE-~"]), blocks, 4)
    assert where.regions.to_list() == ["US-TX", "elsewhere", "unknown"]
    assert where.chances.toarray().tolist() == [[0, 0, 1], [1, 0, 0], [0, 0, 1], [0.5, 0.5, 0]]
    assert is_unknown(where.chances).tolist() == [True, False, True, False]


def test_names_are_numbered_as_they_first_appear():
    numbers, firsts = numbered(pl.Series(list("babca")))
    assert (numbers.tolist(), firsts.tolist()) == ([0, 1, 0, 2, 1], [0, 1, 3])

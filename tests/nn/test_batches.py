import numpy as np
import pytest

pytest.importorskip("torch")

from isogloss.nn.batches import shuffled
from isogloss.nn.device import seeded


def test_batches_by_length_hold_each_example_once_in_no_order_of_length():
    lengths = np.arange(200) % 20
    with seeded(0):
        batches = shuffled(np.arange(200), 10, lengths)
    assert sorted(np.concatenate(batches)) == list(range(200))
    assert {np.ptp(lengths[batch]) for batch in batches} == {0}
    order = [lengths[batch[0]] for batch in batches]
    assert order != sorted(order)

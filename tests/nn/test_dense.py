import pytest

pytest.importorskip("torch")

import torch

from isogloss.nn.dense import ByteDropout
from isogloss.nn.device import seeded


def test_dropout_keeps_the_mean_and_stops_for_prediction():
    dropout, ones = ByteDropout(0.75), torch.ones(5001, 8)
    with seeded(0):
        dropped = dropout(ones)
    assert dropped.unique().tolist() == [0, 4]
    # Each column takes a different byte of the random words.
    assert dropped.mean(dim=0).tolist() == pytest.approx([1] * 8, abs=0.1)
    assert dropout.eval()(ones).equal(ones)

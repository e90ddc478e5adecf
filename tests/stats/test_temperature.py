import numpy as np
import pytest

from isogloss.stats.temperature import brier_temperature


def test_a_softmax_that_is_too_sure_is_cooled_to_its_accuracy():
    # Two classes mean the first answer, at odds of 9 to 1 together. It is right 3 times in 4.
    scores = np.log(np.tile([9.0, 1e-20, 1], (4, 1)))
    answers, truth = np.array([[1, 0], [1, 0], [0, 1]]), np.eye(2)[[0, 0, 0, 1]]
    assert brier_temperature(scores, answers, truth) == pytest.approx(2)

import numpy as np
import pytest

from isogloss.stats.temperature import brier_temperature


def test_a_softmax_that_is_too_sure_is_cooled_to_its_accuracy():
    # Two classes mean the first answer, at odds of 9 to 1 together. It is right 3 times in 4.
    scores = np.log(np.tile([9.0, 1e-20, 1], (4, 1)))
    answers, truth = np.array([[1, 0], [1, 0], [0, 1]]), np.eye(2)[[0, 0, 0, 1]]
    assert brier_temperature(scores, answers, truth) == pytest.approx(2)
    assert brier_temperature(scores, answers, truth, within=(1, 1.5)) == pytest.approx(1.498, 1e-3)


def test_each_row_may_have_answers_of_its_own():
    # The same rows, of which every other one numbers its answers the other way round.
    scores, answers = np.log(np.tile([9.0, 1], (4, 1))), np.array([np.eye(2), np.eye(2)[::-1]] * 2)
    assert brier_temperature(scores, answers, np.eye(2)[[0, 1, 0, 0]]) == pytest.approx(2)

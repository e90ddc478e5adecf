import numpy as np
import pytest

from isogloss.stats.metrics import calibration_error, macro_recall, wilson_interval


def test_wilson_interval():
    assert wilson_interval(0.5, 100) == pytest.approx((0.4188, 0.5812), abs=1e-4)


def test_macro_recall_weighs_classes_alike():
    assert macro_recall(np.array(list("aaab")), np.array(list("aaaa"))) == 0.5


def test_calibration_errors_in_different_bins_do_not_cancel():
    confidence, right = np.array([0.25, 0.75]), np.array([True, False])
    assert calibration_error(confidence, right) == 0.75

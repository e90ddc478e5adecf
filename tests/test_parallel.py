import ctypes
import sys
from contextvars import ContextVar

import pytest

from isogloss.cli.app import _share_one_heap
from isogloss.parallel import give_back, together


def test_jobs_answer_in_order_and_see_the_callers_context():
    setting = ContextVar("setting", default="unset")
    setting.set("set")
    assert together(setting.get, lambda: 2) == ["set", 2]


def test_a_job_that_fails_fails_the_call():
    with pytest.raises(ZeroDivisionError):
        together(lambda: 1, lambda: 1 / 0)


@pytest.mark.parametrize("tune", [give_back, _share_one_heap])
def test_the_c_library_is_not_opened_on_windows(tune, monkeypatch):
    opened = []
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(ctypes, "CDLL", opened.append)  # there it raises TypeError for None
    tune()
    assert not opened

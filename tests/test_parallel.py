from contextvars import ContextVar

import pytest

from isogloss.parallel import together


def test_jobs_answer_in_order_and_see_the_callers_context():
    setting = ContextVar("setting", default="unset")
    setting.set("set")
    assert together(setting.get, lambda: 2) == ["set", 2]


def test_a_job_that_fails_fails_the_call():
    with pytest.raises(ZeroDivisionError):
        together(lambda: 1, lambda: 1 / 0)

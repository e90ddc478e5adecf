import os
import subprocess
import sys

import pytest

HELPERS = """
from isogloss.compiled import kernel
STEP = {step}

@kernel(inline="always")
def scaled(value):
    return value * {factor}
"""
LOOPS = """
import numpy as np
from helpers import STEP, scaled
from isogloss.compiled import kernel

@kernel
def total(count):
    values = np.empty(1)
    values[0] = scaled(count) + STEP * count
    return values[0]
"""
RUN = """
import sys, loops
print(loops.total(3), sum(loops.total.stats.cache_hits.values()), "numba.np.linalg" in sys.modules)
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "loops.py").write_text(LOOPS)

    def run(factor=2, step=1, **variables):
        (tmp_path / "helpers.py").write_text(HELPERS.format(factor=factor, step=step))
        environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"} | variables
        command = [sys.executable, "-B", "-c", RUN]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
        )

    return run


def test_a_second_run_loads_the_kernel_until_its_helper_or_constant_changes(run):
    assert run().stdout.split() == ["9.0", "0", "True"]
    assert run().stdout.split() == ["9.0", "1", "False"]
    assert run(factor=10).stdout.split()[:2] == ["33.0", "0"]
    assert run(factor=10, step=5).stdout.split()[:2] == ["45.0", "0"]


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME is Linux's")
def test_kernels_run_and_are_kept_elsewhere_when_the_package_cannot_be_written(run, tmp_path):
    # A file in the folder's place stops root too, which permissions would not.
    blocked = tmp_path / "__pycache__"
    blocked.touch()
    nowhere = run(XDG_CACHE_HOME=str(blocked))
    assert nowhere.stdout.split()[:2] == ["9.0", "0"]
    assert nowhere.stderr.count("Set NUMBA_CACHE_DIR") == 1
    home = str(tmp_path / "home")
    assert run(XDG_CACHE_HOME=home).stdout.split()[:2] == ["9.0", "0"]
    assert run(XDG_CACHE_HOME=home).stdout.split()[:2] == ["9.0", "1"]

import errno
import os
import subprocess
import sys
import tempfile

import pytest

from isogloss import IsoglossError, scratch
from isogloss.scratch import temporary_folder

HOLDING = """
from isogloss.scratch import temporary_folder
with temporary_folder() as folder:
    (folder / "spool").write_text("posts")
    print(folder, flush=True)
    input()
"""


@pytest.fixture(autouse=True)
def own_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", None)


def test_a_later_run_clears_a_dead_runs_folder_and_no_other(tmp_path):
    (tmp_path / "isogloss-results").mkdir()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HOLDING], **pipes) as other:
        spool = tmp_path / other.stdout.readline().strip() / "spool"
        with temporary_folder() as first, temporary_folder():
            assert first.exists()
            assert spool.exists()
        other.kill()
    assert spool.exists()
    with temporary_folder():
        assert not spool.exists()
    assert [path.name for path in tmp_path.iterdir()] == ["isogloss-results"]


def test_a_full_disk_is_blamed_only_if_it_is_this_one(monkeypatch):
    full = RuntimeError(f"{os.strerror(errno.ENOSPC)} (os error 28)")
    with pytest.raises(RuntimeError), temporary_folder():
        raise full
    monkeypatch.setattr(scratch, "_NEARLY_FULL_BYTES", float("inf"))
    with pytest.raises(IsoglossError, match=r"out of space .* set TMPDIR"), temporary_folder():
        raise full

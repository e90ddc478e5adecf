"""A run that dies at any rename leaves one run's files, and the next puts the earlier ones back."""

import os
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from isogloss.output import restore_interrupted, staged_folder

NAMES = ("estimates.csv", "run.json", "topics.csv")
EARLIER = dict.fromkeys((*NAMES, "stale.svg"), "earlier") | {"notes.txt": "mine"}
LATER = dict.fromkeys((*NAMES, "extra.csv"), "later") | {"notes.txt": "mine"}
DYING = """
import os, pathlib, signal, sys
from isogloss.output import staged_folder

folder, left, replace = sys.argv[1], int(sys.argv[2]), pathlib.Path.replace

def dying(source, target):
    global left
    replace(source, target)
    if (left := left - 1) < 0:
        os.kill(os.getpid(), signal.SIGKILL)

pathlib.Path.replace = dying
with staged_folder(folder, replaces=["stale.svg"]) as scratch:
    for name in sys.argv[3:]:
        (scratch / name).write_text("later")
"""


def visible(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def folder(tmp_path):
    for name, text in EARLIER.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def write_later(folder):
    with staged_folder(folder, replaces=["stale.svg"]) as scratch:
        for name in (*NAMES, "extra.csv"):
            (scratch / name).write_text("later")


def die(folder, renames):
    command = [sys.executable, "-c", DYING, folder, str(renames), *NAMES, "extra.csv"]
    return subprocess.run(command).returncode == -signal.SIGKILL


def test_a_kill_after_any_rename(folder):
    renames = 0
    while die(folder, renames):
        found = visible(folder)
        assert not {"earlier", "later"} <= set(found.values())
        assert "run.json" not in found or found in (EARLIER, LATER)
        restore_interrupted(folder)
        assert visible(folder) == EARLIER
        assert len(list(folder.iterdir())) == len(EARLIER)
        renames += 1
    assert renames == 9  # the journal, four out and four in
    assert visible(folder) == LATER


def test_a_run_that_was_under_way_does_not_lose_its_files_to_a_dead_ones_journal(folder):
    with staged_folder(folder) as scratch:
        assert die(folder, 6)
        for name in NAMES:
            (scratch / name).write_text("last")
    restore_interrupted(folder)
    assert visible(folder) == EARLIER | dict.fromkeys(NAMES, "last")


def test_an_interruption_after_any_rename_is_undone_at_once(folder, monkeypatch):
    for fatal in range(9):

        def replace(source, target, fatal=fatal, numbers=count()):  # noqa: B008
            os.replace(source, target)  # noqa: PTH105
            if next(numbers) == fatal:
                raise KeyboardInterrupt

        monkeypatch.setattr(Path, "replace", replace)
        with pytest.raises(KeyboardInterrupt):
            write_later(folder)
        assert visible(folder) == EARLIER
        assert len(list(folder.iterdir())) == len(EARLIER)

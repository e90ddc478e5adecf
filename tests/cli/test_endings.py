"""A command that is stopped, or runs out of space, leaves earlier results as they were."""

import os
import resource
import signal
import subprocess
import sys
import time

import pytest
from labelled_posts import labelled

from isogloss import IsoglossError
from isogloss.cli.app import main
from isogloss.cli.endings import clear_endings
from isogloss.synthetic import POST_COLUMNS, generate

COMMANDS = [
    "analyze posts.csv -o out",
    "convert posts.csv -o out/a.parquet --ledger out/ledger.json",
    "geocode posts.csv -o out/a.csv",
    "locate posts.csv -o out/a.jsonl",
    "sentiment posts.csv -o out/a.parquet",
    "dialect posts.csv -o out/a.csv",
    "topics posts.csv -o out --save-model out/model",
    "train locate posts.csv -o out",
    "train sentiment labelled.csv -o out",
    "evaluate sentiment labelled.csv -o out --method bundled",
]


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("command", COMMANDS)
def test_no_room(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    generate(300).select(POST_COLUMNS).write_csv("posts.csv")
    labelled().write_csv("labelled.csv")
    monkeypatch.setattr(sys, "argv", ["isogloss", *command.split()])
    with pytest.raises(SystemExit, match=r"^0$"):
        main()
    earlier, usual = contents(tmp_path), resource.getrlimit(resource.RLIMIT_FSIZE)
    largest = max(len(data or "") for data in contents(tmp_path / "out").values())
    capsys.readouterr()
    # Only the end of one file is lost, which a writer that does not check its last flush misses.
    resource.setrlimit(resource.RLIMIT_FSIZE, (largest - 20, usual[1]))
    try:
        with pytest.raises(SystemExit, match=r"^1$"):
            main()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert "ran out of space" in capsys.readouterr().err.splitlines()[-1]
    assert contents(tmp_path) == earlier


def waiting_for_input(folder):
    """Start a command, and return once it has made both of its working folders."""
    run = subprocess.Popen(
        [sys.executable, "-m", "isogloss", "convert", "-", "-o", folder / "posts.csv"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"TMPDIR": str(folder)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while len(list(folder.glob("*/files"))) < 2 and run.poll() is None:
        time.sleep(0.05)
    return run


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_gives_one_message_and_leaves_nothing(stop, tmp_path):
    (tmp_path / "posts.csv").write_text("earlier")
    run = waiting_for_input(tmp_path)
    time.sleep(1)  # to be inside the read, which polars' own handler would resume
    run.send_signal(stop)
    assert run.wait(60) == 128 + stop
    said = run.communicate()[1]
    assert said == f"error: stopped by {stop.name}. No unfinished result was kept.\n"
    assert contents(tmp_path) == {tmp_path / "posts.csv": b"earlier"}


def test_the_next_run_clears_what_a_kill_left(tmp_path):
    (tmp_path / "posts.csv").write_text("earlier")
    killed = waiting_for_input(tmp_path)
    killed.kill()
    killed.communicate()
    assert len(list(tmp_path.iterdir())) == 3
    assert (tmp_path / "posts.csv").read_text() == "earlier"
    later = waiting_for_input(tmp_path)
    later.communicate("text\nhello\n")
    assert later.returncode == 0
    assert [path.name for path in tmp_path.iterdir()] == ["posts.csv"]


@pytest.mark.parametrize(
    ("error", "status"),
    [(BrokenPipeError(32, "Broken pipe"), 0), (IsoglossError("hdfs://host: Broken pipe."), 1)],
)
def test_only_a_reader_that_left_is_no_failure(error, status):
    with pytest.raises(SystemExit, match=f"^{status}$"), clear_endings():
        raise error

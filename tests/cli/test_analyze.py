import subprocess
import sys

import pytest


def run(*arguments):
    command = [sys.executable, "-m", "isogloss", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (b"id,when\n1,2020-03-16\n", "--column text="),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 8, "Give a table"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_earlier_results(tmp_path, content, cause):
    posts, earlier = tmp_path / "posts.csv", tmp_path / "out" / "estimates.csv"
    earlier.parent.mkdir()
    earlier.write_text("earlier")
    if content is not None:
        posts.write_bytes(content)
    done = run("analyze", posts, "-o", earlier.parent)
    assert done.returncode == 1
    (message,) = done.stderr.splitlines()
    assert "posts.csv" in message
    assert cause in message
    assert list(earlier.parent.iterdir()) == [earlier]
    assert earlier.read_text() == "earlier"


def test_a_folder_that_cannot_be_made(tmp_path):
    posts = tmp_path / "posts.csv"
    posts.write_text("text\nhello\n")
    done = run("analyze", posts, "-o", posts / "out")
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert "cannot write" in done.stderr


def test_from_file_to_report(demo_folder, tmp_path):
    done = run("analyze", demo_folder / "synthetic_posts.csv", "-o", tmp_path, "--period", "month")
    assert (done.returncode, done.stdout) == (0, "")
    assert str(tmp_path / "report.html") in done.stderr
    assert "\nUS-TX,2024-04,all," in (tmp_path / "estimates.csv").read_text()

import json
import subprocess
import sys

import pytest

import isogloss

TABLE = "Body_Text,When\nfirst,01/02/2020\nRT @bob: second,01/02/2020\nragged\n"
OPTIONS = ("--column", "text=Body_Text", "--column", "created_at=When", "--date-order", "mdy")


def convert(*arguments, piped=""):
    command = [sys.executable, "-m", "isogloss", "convert", *arguments]
    return subprocess.run(command, input=piped, capture_output=True, text=True)


def test_a_pipe_with_options_and_a_ledger(tmp_path):
    done = convert("-", *OPTIONS, "--no-reposts", "--ledger", tmp_path / "ledger.json", piped=TABLE)
    post, ledger = json.loads(done.stdout), json.loads((tmp_path / "ledger.json").read_text())
    assert (done.returncode, post["text"], post["created_at"]) == (
        0,
        "first",
        "2020-01-02T00:00:00Z",
    )
    assert [ledger[name] for name in ("read", "kept", "filtered", "rejected")] == [3, 1, 1, 1]
    assert done.stderr.startswith("warning: Kept 1 of 3 records")
    assert len(done.stderr.splitlines()) == 1


def test_a_failure_leaves_the_earlier_output_whole(tmp_path):
    output = tmp_path / "posts.csv"
    output.write_text("earlier")
    done = convert("-", "-o", output, piped=TABLE)
    assert (done.returncode, output.read_text()) == (1, "earlier")
    assert "--column text=Body_Text" in done.stderr
    assert list(tmp_path.iterdir()) == [output]


@pytest.mark.parametrize("option", ["output", "ledger"])
def test_an_input_is_never_written_over(tmp_path, option):
    path = tmp_path / "posts.csv"
    path.write_text("text,label\na,good\n")
    with pytest.raises(isogloss.IsoglossError, match="also an input"):
        isogloss.convert(tmp_path, **{option: path})
    assert path.read_text() == "text,label\na,good\n"


def test_the_command_offers_every_reading_option():
    import inspect

    from isogloss.cli.convert import command
    from isogloss.read import ReadOptions

    assert set(ReadOptions.__annotations__) <= set(inspect.signature(command).parameters)

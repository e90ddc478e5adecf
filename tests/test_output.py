from pathlib import Path

import polars as pl
import pytest

from isogloss import IsoglossError
from isogloss.model_folder import ModelFolder
from isogloss.output import staged_file, staged_folder, table_output
from isogloss.read import check_outputs


def test_an_interruption_leaves_earlier_results_and_nothing_else(tmp_path):
    (tmp_path / "a.csv").write_text("earlier")
    with pytest.raises(KeyboardInterrupt), staged_folder(tmp_path) as scratch:
        (scratch / "a.csv").write_text("half")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.csv", "earlier")]


def test_a_failure_leaves_no_new_folder(tmp_path):
    with pytest.raises(IsoglossError), staged_folder(tmp_path / "new" / "out"):
        raise IsoglossError("bad input")
    assert list(tmp_path.iterdir()) == []


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    with table_output(tmp_path / "a.csv") as write:
        write(pl.DataFrame({"text": ["=1+1", "@ann hi", "'=x", "it's"], "lon": [-1.5] * 4}))
    lines = (tmp_path / "a.csv").read_text().splitlines()
    assert lines[1:] == ["'=1+1,-1.5", "'@ann hi,-1.5", "''=x,-1.5", "it's,-1.5"]


def test_an_unknown_format_is_refused_before_any_work(tmp_path):
    with pytest.raises(IsoglossError, match=r"\.parquet"), table_output(tmp_path / "a.docx"):
        pytest.fail("the work started")


@pytest.mark.parametrize("address", ["hdfs://host/out", "s3a://bucket/out", Path("gs://bucket")])
def test_an_address_is_not_taken_for_a_folder(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for staging in (staged_folder(address), table_output(f"{address}/a.csv")):
        with pytest.raises(IsoglossError, match="Add --spark"), staging:
            pytest.fail("the work started")
    with pytest.raises(IsoglossError, match="Add --spark"):
        ModelFolder.load(address, "locate")
    assert list(tmp_path.iterdir()) == []


def test_two_outputs_may_not_share_a_name(tmp_path):
    for outer in (table_output(tmp_path / "a.csv"), staged_folder(tmp_path, replaces=["a.csv"])):
        inner = staged_file(tmp_path / "new" / ".." / "a.csv")
        with pytest.raises(IsoglossError, match="two outputs"), outer, inner:
            pytest.fail("the work started")


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    with table_output("~/a.csv") as write:
        write(pl.DataFrame({"text": ["hello"]}))
    with pytest.raises(IsoglossError, match="also an input"):
        check_outputs(tmp_path / "a.csv", "~/a.csv")


def test_a_name_may_start_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with table_output("~draft-2.csv") as write:
        write(pl.DataFrame({"text": ["hello"]}))
    assert (tmp_path / "~draft-2.csv").read_text() == "text\nhello\n"
    with pytest.raises(IsoglossError, match="also an input"):
        check_outputs("~draft-2.csv", "~draft-2.csv")


def test_an_empty_input_path_is_not_the_current_folder():
    with pytest.raises(IsoglossError, match="path is empty"):
        check_outputs("", None)

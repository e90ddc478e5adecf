import polars as pl
import pytest

from isogloss import IsoglossError
from isogloss.output import staged_folder, table_output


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

import gzip
import random
import subprocess
import sys

import pytest
import xlsxwriter
from read.made_up import lines, read_source, tweet

from isogloss.errors import IsoglossError
from isogloss.read import limits
from isogloss.read.files.stream import zstd

# Varied enough to stay within the limit on expansion.
LETTERS = random.Random(0).randbytes(24_000).hex().encode()
UNDER_A_CAP = """
import resource, runpy
resource.setrlimit(resource.RLIMIT_DATA, (1500 << 20, 1500 << 20))
runpy.run_module("isogloss")
"""


def test_deep_nesting_costs_one_record(read):
    deep = '{"text": "a", "x": ' + "[" * 100_000 + "]" * 100_000 + "}"
    result = read(lines(tweet(0), deep, "[" * 100_000, tweet(1)))
    assert result.table.height == 2
    assert result.counts() == {"nested deeper than the limit of 200 levels": 2}


def test_too_many_layers(read):
    content = b"text\na\n"
    for _ in range(limits.MAX_PACKING_LAYERS + 1):
        content = gzip.compress(content)
    with pytest.raises(IsoglossError, match="more layers than the limit"):
        read(content)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the cap")
@pytest.mark.parametrize(
    ("start", "filler", "message"),
    [
        (b'{"text": "a"}\n{"text": "', LETTERS, "line 2 starts a record longer than the limit"),
        (b"id,text\n1,", LETTERS, "line 2 starts a record longer than the limit"),
        (b"id,text\n", b"1,a\n", "decompressed size passes the limit"),
    ],
    ids=["json line", "csv line", "bomb"],
)
def test_eight_gigabytes_are_refused_under_a_memory_cap(save, start, filler, message):
    frame = zstd.compress(filler * (8 * limits.MIB // len(filler)))
    path = save(zstd.compress(start) + frame * 1000)
    done = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP, "convert", path],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize("has_value", [True, False])
def test_a_stray_cell_far_out_in_a_sheet_is_refused_unless_it_is_only_formatted(
    tmp_path, has_value
):
    with xlsxwriter.Workbook(path := tmp_path / "posts.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column("A1", ["text", "hello"])
        sheet.write("XFD900000", "x" if has_value else None, workbook.add_format({"bold": True}))
    if has_value:
        with pytest.raises(IsoglossError, match="column XFD and row 900,000, past the limit"):
            read_source(path)
    else:
        assert read_source(path)["text"] == ["hello"]

import json

import pytest
from read.made_up import lines, read_source, tweet

from isogloss.read import layouts

TABLE = "id,text\n"
FOLDERS = {
    "json": [
        lines(tweet(0), tweet(1)),
        json.dumps(tweet(2), indent=1),
        json.dumps([tweet(3), tweet(4)], indent=1),
        "[]",
        json.dumps([tweet(5)]),
        lines(tweet(6), '{"id": {"cut": 1}'),
        lines(tweet(7), "", {"no": "post"}),
        '{"id": ["a", "b"], "text": ["by", "column"]}',
        lines(tweet(0), tweet(8)),
    ],
    "open quotes": [TABLE + '1,one\n2,"two', TABLE + '3,three"\n4,four\n', TABLE + "5,five"],
    "title rows": [f"Export\n\n{TABLE}{n},post\n" for n in range(3)],
    "one column": [f"Export\ntext\nfirst, {n}\nsecond\n" for n in range(3)],
    "other headers": [TABLE + "1,one\n", "text,id\ntwo,2\n", TABLE, "", TABLE + "\n3,three\n"],
    "line ends": ["id,text\r\n1,one\r\n", 'id,text\r\n2,"t\r\nwo"\r\n3', "id,text\r4,four\r"],
    "no posts": ["a,b\n1,2\n", "a,b\n3,4\n", TABLE + "5,five\n"],
    "encodings": [(TABLE + "1,café noir\n").encode(name) for name in ("utf-8-sig", "utf-16")],
    "dates": [f"text,date\na,{late}\nb,01/02/2020\n" for late in ("13/02/2020", "02/13/2020")],
}


@pytest.mark.parametrize("contents", FOLDERS.values(), ids=FOLDERS)
def test_files_read_together_as_they_do_apart(save, tmp_path, monkeypatch, contents):
    for number, content in enumerate(contents):
        save(content, f"{number}.txt")
    together = read_source(tmp_path)
    monkeypatch.setattr(layouts, "SMALL_BYTES", 0)
    apart = read_source(tmp_path)
    assert together.table.height and together.table.equals(apart.table)
    assert (together.ledger, together.warnings) == (apart.ledger, apart.warnings)
    assert together.formats == apart.formats


def test_a_hundred_files_are_read_at_once_and_keep_their_own_lines(read, monkeypatch):
    readings, usual = [], layouts.delimited_records

    def counted(*given):
        readings.append(given)
        yield from usual(*given)

    monkeypatch.setattr(layouts, "delimited_records", counted)
    files = [f'{TABLE}{n},"two\nlines"\n{100 + n},short\n' for n in range(100)]
    files[70] = f'{TABLE}70,"two\nlines"\n101,short\n'
    result = read(*files)
    assert len(readings) == 1
    assert result.ledger["kept"] == 199
    (copy,) = result.ledger["reasons"]
    assert copy["lines"] == [4]

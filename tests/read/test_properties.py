"""Seeded random input against the standard library's parsers, and against itself when damaged."""

import csv
import io
import json
import random

import polars as pl
import pytest
from read.made_up import lines, tweet

from isogloss.read.cells import NESTED
from isogloss.read.files import stream
from isogloss.read.layouts.json_cells import JsonFields
from isogloss.read.values.dates import parse_dates

ALPHABET = 'ab "\\/,;:{}[]\t\né中😀'


def json_cells(keys, text):
    fields = JsonFields(keys)
    return fields.cells(fields.scan(text, last=True))


def random_text(rng, alphabet=ALPHABET, longest=70):
    return "".join(rng.choices(alphabet, k=rng.randrange(longest)))


def random_value(rng, depth=0):
    kind = rng.randrange(5 if depth < 3 else 3)
    if kind < 3:
        return [random_text(rng), rng.randrange(-(10**20), 10**20), rng.choice([None, True, 1e-7])][
            kind
        ]
    values = [random_value(rng, depth + 1) for _ in range(rng.randrange(4))]
    return values if kind == 3 else {rng.choice("abc"): value for value in values}


def expected_cell(record, *path):
    for name in path:
        if not isinstance(record, dict) or name not in record:
            return None
        record = record[name]
    if isinstance(record, dict | list):
        return NESTED
    return "" if record is None else record if isinstance(record, str) else json.dumps(record)


def damaged(rng, content):
    content = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(content) + 1)
        content[at : at + rng.choice([0, 1, 5, 999])] = rng.choice(
            [b"", b'"', b"\\", b"{", b"[", b"}", b",", b"\xff", b"\\u", b"\0"]
        )
    return bytes(content)


@pytest.mark.parametrize("seed", range(5))
def test_json_fields_agree_with_the_json_module(seed):
    rng = random.Random(seed)
    records = [{name: random_value(rng) for name in rng.sample("abc", 2)} for _ in range(400)]
    text = "\n".join(
        json.dumps(r, ensure_ascii=rng.random() < 0.5, indent=rng.choice([None, 1]))
        for r in records
    )
    cells = json_cells(["a", "bc"], text.encode())
    found = cells.select(pl.col("a", "bc").str.replace(f"(?s){NESTED}.*", NESTED)).rows()
    assert found == [(expected_cell(r, "a"), expected_cell(r, "b", "c")) for r in records]


@pytest.mark.parametrize("seed", range(2))
def test_a_damaged_json_line_never_hides_the_next(seed):
    rng = random.Random(seed)
    for _ in range(300):
        bad = damaged(rng, json.dumps({"a": random_value(rng), "b": random_value(rng)}).encode())
        cells = json_cells(["a", "mark"], b'{"mark": 1}\n' + bad + b'\n{"mark": 2}\n{"mark": 3}')
        assert cells["mark"].drop_nulls().to_list() == ["1", "2", "3"], bad


@pytest.mark.parametrize("seed", range(3))
def test_any_bytes_can_be_scanned(seed):
    rng, fields = random.Random(seed), JsonFields(["a"])
    for _ in range(300):
        text = random_text(rng, ['{"a":', *'{}[]",:\\\n u1', "\\ud83d", "null"], 40).encode()
        block = fields.scan(text, last=rng.random() < 0.5)
        assert fields.cells(block).height == len(block.records)
        assert block.lines_used == text[: block.bytes_used].count(b"\n")


@pytest.mark.parametrize("indent", [None, 2])
def test_a_broken_record_in_an_array_costs_only_itself(read, monkeypatch, indent):
    monkeypatch.setattr(stream, "BLOCK_BYTES", 700)
    text = json.dumps(
        [tweet(n, entities={"hashtags": [{"text": "tag"}]}) for n in range(20)], indent=indent
    )
    result = read(text.replace('"post number 7"', "oops"))
    assert result["text"] == [f"post number {n}" for n in range(20) if n != 7]
    assert result.ledger["rejected"] == 1


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("last_line", ["", "ragged"])
def test_delimited_text_agrees_with_the_csv_module(read, separator, last_line):
    # With tabs in them, a cell's lines could be taken for rows that hold stray quotes.
    rng, alphabet = random.Random(separator), ALPHABET.replace("\t", "")
    rows = [
        [str(n), f"x{random_text(rng, alphabet)}x", random_text(rng, alphabet)] for n in range(300)
    ]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([["id", "text", "note"], *rows])
    assert read(file.getvalue() + last_line)["text"] == [row[1] for row in rows]


@pytest.mark.parametrize("seed", range(7))
@pytest.mark.parametrize("layout", ["json", "csv"])
def test_one_bad_line_never_changes_another_row(read, layout, seed):
    rng = random.Random(seed)
    if layout == "json":
        rows = [json.dumps(tweet(n, f"né {n} 😀"), ensure_ascii=False).encode() for n in range(12)]
    else:
        rows = [
            b"id,text,date",
            *(f'{n}00,"né, {n} 😀",2020-03-1{n % 9}'.encode() for n in range(12)),
        ]
    at = rng.randrange(layout == "csv", len(rows))
    others = read(b"\n".join(rows[:at] + rows[at + 1 :])).table
    rows[at] = damaged(rng, rows[at])
    table = read(b"\n".join(rows)).table
    assert table.filter(pl.col("id").is_in(others["id"].implode())).equals(others)


@pytest.mark.parametrize("seed", range(10))
def test_the_ledger_counts_each_kind_of_line(read, seed):
    rng = random.Random(seed)
    kinds = rng.choices(["post", "notice", "junk", "french"], k=60)
    numbers = [rng.randrange(15) for _ in kinds]
    make = {
        "post": tweet,
        "notice": lambda n: {"limit": {"track": n}},
        "junk": lambda n: json.dumps(tweet(n))[: 5 + 9 * n],
        "french": lambda n: tweet(100 + n, lang="fr"),
    }
    ledger = read(
        lines(*(make[k](n) for k, n in zip(kinds, numbers, strict=True))), lang="en"
    ).ledger
    distinct = [kind for kind, _ in set(zip(kinds, numbers, strict=True))]
    assert [ledger[name] for name in ("read", "kept", "filtered", "notices", "rejected")] == [
        *(
            60,
            distinct.count("post"),
            distinct.count("french"),
            kinds.count("notice"),
            kinds.count("junk"),
        )
    ]


def test_any_text_can_be_tried_as_a_date():
    rng = random.Random(0)
    pieces = [*"0123456789-/.:, TZ+e", "2020", "12", "99", "Mar", "PM", "٣", "UTC", "1e19"]
    cells = pl.Series([random_text(rng, pieces, 14) for _ in range(20_000)])
    years = parse_dates(cells, "America/Sao_Paulo")["day_first"].dt.year().drop_nulls()
    assert len(years) > 0
    assert years.is_between(1900, 2200).all()


@pytest.mark.parametrize(
    ("piece", "records"), [(b"{}1", 2), (b"1\n", 1), (b'{"a":{"":{"":0}}}', 1)]
)
def test_the_densest_text_fits_the_scanners_arrays(piece, records):
    assert json_cells(["a"], piece * 50_000).height == records * 50_000


@pytest.mark.parametrize("first", ["x^2 looks like zlib", ""])
def test_a_first_cell_is_never_taken_for_a_files_signature(read, first):
    assert json_cells(["a"], lines({"a": first}, {"a": "b"}).encode())["a"].to_list() == [
        first,
        "b",
    ]
    assert read(f"text,id\n{first},1\nb,2\n")["text"] == [first, "b"]

import polars as pl
import pytest
from read.made_up import FIRST_ID, lines, tweet

import isogloss
from isogloss.read import duplicates, records, spool


def test_a_post_counts_once_across_files_and_formats(read):
    result = read(f"id,text\n{FIRST_ID},cut…\n", lines(tweet(0), tweet(1)), lines(tweet(1)))
    assert result["text"] == ["post number 0", "post number 1"]
    assert [(e["file"], e["lines"]) for e in result.ledger["reasons"]] == [
        ("input0", [2]),
        ("input2", [1]),
    ]


def test_row_numbers_in_two_files_are_not_one_post(read):
    result = read("id,text\n1,a\n1,a\n", "id,text\n1,b\n")
    assert result.table.select("id", "text").rows() == [("1", "a"), ("1-2", "b")]


def test_long_ids_stay_exact_beside_blanks(read):
    result = read(f'text,reply_to\na,{FIRST_ID}\nb,\nc,"=""{FIRST_ID}"""\nd,12.0\n')
    assert result["reply_to"] == [str(FIRST_ID), None, str(FIRST_ID), "12"]


@pytest.mark.parametrize("rounded", ["9.06E+17", "9,06E+17", "906123456789012000"])
def test_rounded_ids_merge_neither_posts_nor_people(read, rounded):
    rows = [("ann", "a"), ("bob", "b"), ("ann", "c"), ("", "d"), ("", "e"), ("ann", "a")]
    result = read(
        "id;user_id;screen_name;text\n" + "".join(f"{rounded};{rounded};{h};{t}\n" for h, t in rows)
    )
    assert result["text"] == list("abcde")
    assert (len(set(result["id"])), len(set(result["author"]))) == (5, 4)
    assert sum("rounded" in warning for warning in result.warnings) == 1


def test_a_true_id_may_end_in_zeros(read):
    ids = [FIRST_ID - 1 + n for n in range(9)]
    result = read("id,author,text\n" + "".join(f"{n},{n},a\n" for n in ids))
    assert result["id"] == result["author"] == list(map(str, ids))
    assert result.warnings == []


def test_spilling_to_disk_changes_nothing(read, monkeypatch):
    files = [lines(*(tweet(n % 23) for n in range(start, start + 20))) for start in (0, 15, 30)]
    in_memory = read(*files, min_posts=2)
    monkeypatch.setattr(spool, "MEMORY_BYTES", 1)
    monkeypatch.setattr(records, "BATCH_POSTS", 7)
    monkeypatch.setattr(duplicates, "_ROWS_AT_ONCE", 9)
    spilled = read(*files, min_posts=2)
    assert spilled.table.equals(in_memory.table)
    assert (spilled.ledger, spilled.table.height) == (in_memory.ledger, 23)


def test_a_made_up_id_is_never_somebodys_own():
    posts = isogloss.convert(pl.DataFrame({"id": ["1", None, None], "text": ["a", "b", "c"]}))
    assert posts["id"].to_list() == ["1", "row-1", "2"]


def test_deleted_accounts_are_not_one_person():
    posts = isogloss.convert(
        pl.DataFrame({"author": ["ann", "[deleted]", "[deleted]"], "text": ["a", "b", "c"]})
    )
    assert posts["author"].n_unique() == 3

import time
from datetime import UTC, datetime

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import isogloss
from isogloss import IsoglossError, IsoglossWarning
from isogloss.cluster.collect.files import Files

POSTS = pl.DataFrame(
    {
        "id": list("abcde"),
        "author": list("ppqqr"),
        "text": ["flu\nagain @q", "=1+1", "flu &amp; cold", "زكام", "flu"],
        "created_at": [datetime(2020, 3, day, 1, 2, 3, 4000, UTC) for day in range(1, 6)],
        "lat": [30.25, None, None, None, None],
        "lon": [-97.75, None, None, None, None],
    }
)


def contents(folder):
    return [file.read_bytes() for file in sorted(folder.glob("*.jsonl"))]


def test_replayed_posts_read_back_the_same(tmp_path):
    assert isogloss.collect(POSTS, output=tmp_path, rotate_posts=2) == {"posts": 5}
    assert [content.count(b"\n") for content in contents(tmp_path)] == [2, 2, 1]
    assert_frame_equal(isogloss.convert(tmp_path), isogloss.convert(POSTS))


def test_a_replay_is_filtered_paced_and_limited(tmp_path):
    with pytest.warns(IsoglossWarning, match="2 filtered"):
        isogloss.collect(POSTS, output=tmp_path / "flu", keyword="flu", limit=2)
    assert isogloss.convert(tmp_path / "flu")["id"].to_list() == ["a", "c"]
    # The second post is due after the time is up.
    began = time.monotonic()
    assert isogloss.collect(POSTS, output=tmp_path / "slow", rate=1, duration=0.9) == {"posts": 1}
    assert time.monotonic() - began >= 0.9


def test_a_quiet_file_is_finished_in_time(tmp_path):
    files = Files(tmp_path, "x", rotate_minutes=0.01)
    with files.opened():
        files.send(["a"], [b"{}"])
        assert contents(tmp_path) == []
        time.sleep(0.6)
        files.send([], [])
        assert contents(tmp_path) == [b"{}\n"]


def test_the_whole_lines_of_a_killed_collector_are_kept(tmp_path):
    (tmp_path / ".x.partial").write_bytes(b'{"a": 1}\n{"a"')
    with Files(tmp_path, "x").opened():
        assert contents(tmp_path) == [b'{"a": 1}\n']


def test_two_collectors_do_not_share_a_file(tmp_path):
    second = Files(tmp_path, "x").opened()
    with Files(tmp_path, "x").opened(), pytest.raises(IsoglossError, match="another collector"):
        second.__enter__()


@pytest.mark.parametrize("output", ["posts.jsonl", "-", "hdfs:///posts"])
def test_the_output_is_a_folder_or_a_topic(output):
    with pytest.raises(IsoglossError, match="give a folder"):
        isogloss.collect(POSTS, output=output)

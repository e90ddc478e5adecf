import json

import pytest
from cluster.stream.streaming import deletion, post

from isogloss.cluster.stream.messages import KEPT_BYTES, MessageReader, Messages
from isogloss.posts import POST_SCHEMA
from isogloss.read import read_posts
from isogloss.read.options import check_options

LONG_NAME = "an id or a name longer than the limit of 1,024 bytes"
TWEET = {
    "id_str": "1239999999999999991",
    "text": "fish &amp; chips with @Bo",
    "created_at": "Mon Mar 16 10:00:00 +0000 2020",
    "user": {"id_str": "7", "screen_name": "Ann", "location": "Leeds"},
    "coordinates": {"coordinates": [-1.55, 53.8]},
}
X_LINE = {
    "data": {"id": "1239999999999999992", "text": "hello", "author_id": "8"},
    "includes": {"users": [{"id": "8", "username": "bo", "location": "Austin"}]},
}
JETSTREAM = {
    "did": "did:plc:a",
    "time_us": 1,
    "commit": {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "k"}
    | {"record": {"text": "hi all", "createdAt": "2024-01-01T00:00:00Z"}},
}


def read(values, **options):
    messages = Messages([3] * len(values), range(100, 100 + len(values)), values)
    return MessageReader(check_options(options)).read(messages)


def test_messages_give_the_posts_that_a_file_of_them_gives(tmp_path):
    lines = [json.dumps(each).encode() for each in (TWEET, X_LINE, JETSTREAM)] + [post(1)]
    (tmp_path / "posts.jsonl").write_bytes(b"\n".join(lines))
    with read_posts(tmp_path / "posts.jsonl") as collection:
        expected = collection.posts.table.collect()
    posts = read(lines).posts
    assert posts.select(*POST_SCHEMA).equals(expected)
    assert posts["offset"].to_list() == [100, 101, 102, 103]


def test_indented_messages_and_byte_order_marks_are_read():
    values = [json.dumps(TWEET, indent=2).replace("\n", "\r\n").encode(), b"\xef\xbb\xbf" + post(1)]
    assert read(values).posts["offset"].to_list() == [100, 101]


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        (None, "a tombstone, with no value"),
        (b"", "empty"),
        (b"[]", "holds no JSON object"),
        (b"not json", "not valid JSON"),
        (b"\x00\xff\xfe\x80 binary", "not valid JSON"),
        (b'{"text": "cut o', "not valid JSON"),
        (b'{"data": [', "not valid JSON"),
        (b"{", "not valid JSON"),
        (b'{"text": "a\\', "not valid JSON"),
        (b"17", "not a JSON object"),
        (b'{"temperature": 17}', "not a post of any known format"),
        (b'{"a":' * 300 + b"1" + b"}" * 300, "nested deeper than the limit of 200 levels"),
        (post(9, text="x" * 2**20), "larger than the limit of 1 MiB"),
        (post(9, id="7" * 400_000), LONG_NAME),
        (post(9, author="a" * 1025), LONG_NAME),
        (deletion(10**1024), LONG_NAME),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_bad_message_is_a_dead_letter_and_spoils_no_other(value, reason):
    found = read([post(1), value, post(2), value])
    assert found.posts["offset"].to_list() == [100, 102]
    assert found.dead.select("partition", "offset", "reason").rows() == [
        (3, 101, reason),
        (3, 103, reason),
    ]
    assert found.dead["message"][0] == (value and value[:KEPT_BYTES])
    assert found.records["rejected"] == {reason: 2}
    assert read([value]).dead.height == 1
    assert found.deleted.is_empty()


def test_notices_and_filtered_posts_are_counted_and_are_no_dead_letters():
    values = [deletion(5), b'{"limit": {"track": 3}}', post(1), post(2, text="flu again")]
    found = read(values, keyword="flu")
    assert found.deleted.rows() == [("100000000000000005", 3, 100)]
    assert (found.posts.height, found.dead.height) == (1, 0)
    assert found.records["notices"] == {"a delete notice": 1, "a limit notice": 1}
    assert found.records["filtered"] == {"has none of the keywords": 1}
    assert read([post(1)], keyword="flu").posts.is_empty()


def test_a_post_without_an_id_is_named_by_its_place_in_the_topic():
    posts = read([b'{"body": "a"}', b'[{"body": "a"}, {"body": "a"}]'], column="text=body").posts
    assert posts["id"].to_list() == ["3-100", "3-101", "3-101-1"]
    assert posts["author"].n_unique() == 3
    assert posts["key"].null_count() == 3


def test_a_date_that_reads_two_ways_needs_its_order():
    value = post(1, created_at="03/04/2020")
    assert read([value]).posts["created_at"][0] is None
    assert read([value], date_order="dmy").posts["created_at"][0].month == 4

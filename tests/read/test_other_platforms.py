import gzip
import json
from datetime import UTC, datetime

from read.made_up import lines, tweet

POST = "app.bsky.feed.post"
RECORD = {
    "text": "a &amp; <b> @bob.example.org",
    "createdAt": "2025-03-16T16:09:09.779Z",
    "langs": ["pt-BR"],
}
VIEW = {
    "uri": "at://did:plc:ann/p/1",
    "author": {"did": "did:plc:ann", "handle": "ann.test"},
    "record": RECORD,
}
COMMENT = {
    "id": "a1",
    "author": "Ann",
    "body": "hi u/Bob",
    "created_utc": 1520550110,
    "subreddit": "x",
    "parent_id": "t3_a1",
}


def event(time, operation, rkey, collection=POST, **record):
    commit = {
        "operation": operation,
        "collection": collection,
        "rkey": rkey,
        "record": RECORD | record,
    }
    return {"did": "did:plc:ann", "time_us": time, "kind": "commit", "commit": commit}


def status(number, acct="ann", **fields):
    account = {"id": "1", "acct": acct, "url": "https://home.test/@" + acct}
    return {
        "id": str(number),
        "uri": f"https://home.test/{number}",
        "content": "<p>hi</p>",
        "account": account,
        "reblog": None,
        **fields,
    }


def test_jetstream(read):
    facets = [{"features": [{"$type": "app.bsky.richtext.facet#mention", "did": "did:plc:bob"}]}]
    result = read(
        lines(
            event(1, "create", "a"),
            event(2, "create", "b"),
            event(3, "update", "a", text="edited", facets=facets),
            event(4, "delete", "b"),
            event(5, "create", "c", "app.bsky.feed.like"),
            {"did": "did:plc:ann", "time_us": 6, "kind": "identity"},
        )
    )
    assert result.only("id", "text", "mentions", "lang") == (
        f"at://did:plc:ann/{POST}/a",
        "edited",
        ["did:plc:bob"],
        "pt",
    )
    assert [result.ledger[name] for name in ("duplicates", "notices", "filtered")] == [1, 3, 1]


def test_bluesky_feed_credits_the_reposter(read):
    reason = {"by": {"did": "did:plc:cy", "handle": "cy.test"}, "indexedAt": "2025-04-01T00:00:00Z"}
    result = read(
        json.dumps({"feed": [{"post": VIEW}, {"post": VIEW, "reason": reason}]}), lines(VIEW)
    )
    assert result.table.select("handle", "is_repost", "mentions").rows() == [
        ("ann.test", False, ["bob.example.org"]),
        ("cy.test", True, ["ann.test", "bob.example.org"]),
    ]
    assert result["text"] == [RECORD["text"]] * 2
    assert (result["created_at"][1].month, result.ledger["duplicates"]) == (4, 1)


def test_mastodon(read):
    link = '<a href="https://x.test/@bob" class="mention">@<span>bob</span></a>'
    html = f"<p>{link} it&#39;s &lt;b&gt;</p><p>a<br />b</p>"
    first = status(1, content=html, mentions=[{"acct": "Bob@x.test"}])
    first["account"]["fields"] = [
        {"name": "Site", "value": "x"},
        {"name": "Location", "value": "Köln"},
    ]
    boost = status(2, "cy@far.test", content="", reblog=first)
    result = read(json.dumps([first, boost]))
    assert result["text"] == ["@bob it's <b>\n\na\nb"] * 2
    assert result.table.select("author", "is_repost", "mentions", "profile_location").rows() == [
        ("ann@home.test", False, ["bob@x.test"], "Köln"),
        ("cy@far.test", True, ["ann", "bob@x.test"], None),
    ]


def test_mastodon_stream(read):
    edit = status(1, content="<p>ok</p>", edited_at="2024-01-01T00:00:00.000Z")
    updates = [
        {"event": "update", "payload": json.dumps(one)} for one in (status(1), edit, status(2))
    ]
    result = read(lines(*updates, {"event": "delete", "payload": "2"}))
    assert result.only("id", "text") == ("1", "ok")


def test_reddit(read):
    submission = {
        "id": "a1",
        "author": "[deleted]",
        "title": "A &amp; B",
        "selftext": "more",
        "created_utc": "1520550110",
        "subreddit": "x",
    }
    result = read(lines(submission, COMMENT, COMMENT | {"id": "a2", "body": "[removed]"}))
    assert result.table.select("text", "mentions", "reply_to").rows() == [
        ("A & B\n\nmore", [], None),
        ("hi u/Bob", ["bob"], "a1"),
    ]
    assert set(result["created_at"]) == {datetime(2018, 3, 8, 23, 1, 50, tzinfo=UTC)}
    assert "[deleted]" not in result["author"]
    assert result.counts() == {"deleted": 1}


def test_snscrape_corner_of_a_state_is_no_point(read):
    def scraped(number, kind):
        return {
            "id": number,
            "date": "2020-06-30T23:47:47+00:00",
            "rawContent": "hi",
            "user": {"id": 7, "username": "Ann"},
            "coordinates": {"longitude": -106.6, "latitude": 25.8},
            "place": {"_type": "Place", "fullName": "Texas, USA", "type": kind},
        }

    result = read(lines(scraped(1, "admin"), scraped(2, "city")))
    assert result.table.select("lat", "place_level").rows() == [(None, "region"), (25.8, "city")]


def test_user_files_hold_many_posts_a_line(read):
    text = 'ann\t40.8\t-73.9\t"café time ||| see @bob\nbob\t34.0\t-118.2\tthat is all"\n'
    result = read(gzip.compress(text.encode("latin-1")))
    assert result.table.select("author", "text", "lat").rows() == [
        ("ann", '"café time', 40.8),
        ("ann", "see @bob", 40.8),
        ("bob", 'that is all"', 34.0),
    ]


def test_formats_may_share_a_file(read):
    result = read(lines(tweet(), VIEW, COMMENT, status(1), {"text": "plain"}))
    assert result["platform"] == ["twitter", "bluesky", "reddit", "mastodon", None]


def test_a_user_file_may_start_with_a_bad_point(read):
    result = read("ann\tnone\t2\ta ||| b\nbob\t1\t2\tc\n")
    assert (result["text"], result["lat"]) == (["a", "b", "c"], [None, None, 1])

import json
from datetime import UTC, datetime

import pytest
from read.made_up import FIRST_ID, lines, read_source, tweet


def place(kind, west=-2.0, east=-1.0):
    box = [[[west, 53.0], [west, 54.0], [east, 54.0], [east, 53.0]]]
    return {
        "place_type": kind,
        "full_name": "Somewhere",
        "country_code": "GB",
        "bounding_box": {"coordinates": box},
    }


def test_fields(read):
    result = read(
        lines(tweet(text="hi @Bob &amp; bob@example.org", in_reply_to_status_id=FIRST_ID))
    )
    assert result.formats == ["twitter_v1"]
    assert result.only("id", "author", "handle", "created_at", "text", "mentions", "reply_to") == (
        *(str(FIRST_ID), "7", "Ann", datetime(2021, 1, 3, 23, 30, tzinfo=UTC)),
        *("hi @Bob & bob@example.org", ["bob"], str(FIRST_ID)),
    )
    assert result.only("profile_location", "followers", "platform") == ("Leeds", 12, "twitter")
    assert result.warnings == []


@pytest.mark.parametrize(
    "layout",
    [
        json.dumps,
        lambda tweets: json.dumps(tweets, indent=2),
        lambda tweets: "".join(map(json.dumps, tweets)),
        lambda tweets: "\n".join(json.dumps(one, indent=4) for one in tweets),
        lambda tweets: lines(tweets[:2], tweets[2:]),
        lambda tweets: json.dumps({"statuses": tweets, "search_metadata": {}}, indent=1),
        lambda tweets: "\ufeff" + lines(*tweets).replace("\n", "\r\n\r\n"),
    ],
)
def test_any_layout_of_json(read, layout):
    tweets = [tweet(number) for number in range(3)]
    result = read(layout(tweets))
    assert result.table.equals(read(lines(*tweets)).table)
    assert result.ledger["read"] == 3


def test_the_whole_text_is_found(read):
    original = tweet(9, "cut…", extended_tweet={"full_text": "all of it @Cy"}, place=place("city"))
    original["user"] = {"id_str": "8", "screen_name": "Bob", "location": "Paris"}
    result = read(
        lines(
            tweet(0, "cut…", extended_tweet={"full_text": "all of it"}),
            tweet(1, "RT @Bob: cut…", retweeted_status=original),
            tweet(2, "my view", quoted_status=original),
        )
    )
    assert result["text"] == ["all of it", "all of it @Cy", "my view"]
    assert result["is_repost"] == [False, True, False]
    assert result["mentions"] == [[], ["bob", "cy"], []]
    assert result.table.select("author", "profile_location", "place").unique().rows() == [
        ("7", "Leeds", None)
    ]


def test_both_orders_of_a_point(read):
    result = read(
        lines(
            tweet(0, coordinates={"type": "Point", "coordinates": [4.9, 52.4]}),
            tweet(1, geo={"type": "Point", "coordinates": [52.4, 4.9]}),
            tweet(2, coordinates={"type": "Point", "coordinates": [0, 0]}),
        )
    )
    assert result.table.select("lat", "lon").rows() == [(52.4, 4.9), (52.4, 4.9), (None, None)]
    assert sum(result.counts("repairs").values()) == 1


def test_only_a_town_tag_has_a_point(read):
    tags = [place("poi"), place("admin"), place("country"), place("city", 179.0, -177.0)]
    result = read(lines(*(tweet(n, place=tag) for n, tag in enumerate(tags))))
    assert result.table.select("place_level", "place_lat", "place_lon", "lat").rows() == [
        ("city", 53.5, -1.5, None),
        ("region", None, None, None),
        ("country", None, None, None),
        ("city", 53.5, -179.0, None),
    ]


def test_notices_are_counted_and_deleted_posts_left_out(read):
    deletion = {"delete": {"status": {"id_str": str(FIRST_ID)}}}
    error = {"errors": [{"code": 88, "message": "Rate limit exceeded"}]}
    result = read(lines(deletion, {"limit": {"track": 5}}, error), lines(tweet(0), tweet(1)))
    assert result["text"] == ["post number 1"]
    assert result.counts() == {
        "a delete notice": 1,
        "a limit notice": 1,
        "an error notice": 1,
        "deleted": 1,
    }


def test_odd_records_keep_what_they_can(read):
    result = read(
        lines(
            tweet(0, user=None),
            tweet(
                1, user="Ann", place="nowhere", coordinates=7, unknown={"a": [1, {"text": "no"}]}
            ),
            tweet(2, text={"a": 1}),
            tweet(3, created_at=["x"], lang=7, retweeted_status=None),
            '{"id_str": "5", "text": "half \\ud83d emoji", "user": {"followers_count": NaN}}',
            {"something": "else"},
        )
    )
    assert result["text"] == [
        "post number 0",
        "post number 1",
        "post number 3",
        "half \ufffd emoji",
    ]
    assert result["author"][2] == "7"
    assert len(set(result["author"])) == 4
    assert not any(result["is_repost"])
    assert result.rejected_lines() == [3, 6]


def test_archive_belongs_to_one_account(save):
    entry = {"id_str": "1", "full_text": "RT @Bob: hi", "geo": {"coordinates": ["52.4", "4.9"]}}
    entries = [{"tweet": entry}, {"tweet": {"id_str": "2", "full_text": "mine"}}]
    path = save("window.YTD.tweets.part0 = " + json.dumps(entries, indent=2), "data/tweets.js")
    alone = read_source(path)
    assert len(set(alone["author"])) == 1
    assert alone.table.select("is_repost", "lat").rows() == [(True, 52.4), (False, None)]

    save(
        'window.YTD.account.part0 = [{"account": {"accountId" : "7", "username" : "Ann"}}]',
        "data/account.js",
    )
    save('window.YTD.profile.part0 = [{"profile": {"location" : "Le\\u00f3n"}}]', "data/profile.js")
    save("window.YTD.deleted_tweets.part0 = " + json.dumps(entries), "data/deleted-tweets.js")
    whole = read_source(path.parent)
    assert (
        whole.table.select("author", "handle", "profile_location").rows()
        == [("7", "Ann", "León")] * 2
    )
    assert whole.ledger["read"] == 2


def test_an_archives_long_posts_get_their_whole_text(save):
    long, twin = "fish & chips, " * 30 + "the end", "twice over, " * 30
    cut = "@Bob " + long[:270].replace("&", "&amp;") + "… https://t.co/x"
    texts = [cut, long[:200], twin[:270] + "…"]
    entries = [{"tweet": {"id_str": str(n), "full_text": text}} for n, text in enumerate(texts)]
    path = save("window.YTD.tweets.part0 = " + json.dumps(entries), "data/tweets.js")
    notes = [{"noteTweet": {"core": {"text": text}}} for text in (long, twin + "a", twin + "b")]
    save("window.YTD.note_tweet.part0 = " + json.dumps(notes, indent=2), "data/note-tweet.js")
    assert read_source(path.parent)["text"] == [long, *texts[1:]]


def test_hydrator_writes_longitude_first(read):
    result = read(
        "coordinates,id,in_reply_to_status_id,place,retweet_id,text,tweet_url,user_id,user_screen_name\n"
        f'"4.9,52.4",1,{FIRST_ID},Amsterdam, ,hi,u,7,Ann\n,2,,,9,again,u,7,Ann\n'
    )
    assert result.formats == ["hydrator"]
    assert result.table.select("lat", "lon", "reply_to", "place", "is_repost", "author").rows() == [
        (52.4, 4.9, str(FIRST_ID), "Amsterdam", False, "7"),
        (None, None, None, None, True, "7"),
    ]

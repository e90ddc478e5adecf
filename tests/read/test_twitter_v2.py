import pytest
from read.made_up import lines

ANN = {"id": "7", "username": "Ann", "location": "Leeds", "public_metrics": {"followers_count": 3}}
BOB = {"id": "8", "username": "Bob", "location": "Paris"}
BERLIN = {
    "id": "p",
    "full_name": "Berlin",
    "place_type": "city",
    "country_code": "DE",
    "geo": {"bbox": [13, 52, 14, 53]},
}
ORIGINAL = {"id": "90", "author_id": "8", "text": "cut…", "note_tweet": {"text": "all of it"}}
REPOST = {
    "id": "1",
    "author_id": "7",
    "text": "RT @Bob: cu…",
    "referenced_tweets": [{"type": "retweeted", "id": "90"}],
}
REPLY = {
    "id": "2",
    "author_id": "8",
    "text": "yes",
    "geo": {"place_id": "p", "coordinates": {"type": "Point", "coordinates": [13.4, 52.5]}},
    "referenced_tweets": [{"type": "quoted", "id": "90"}, {"type": "replied_to", "id": "91"}],
}
INCLUDES = {"users": [BOB, ANN], "places": [BERLIN], "tweets": [ORIGINAL]}
FLAT = [
    REPOST | {"author": ANN, "referenced_tweets": [{"type": "retweeted", **ORIGINAL}]},
    REPLY | {"author": BOB, "geo": REPLY["geo"] | BERLIN},
]


@pytest.mark.parametrize(
    "records",
    [
        [{"data": [REPOST, REPLY], "includes": INCLUDES, "errors": [{"title": "Not Found"}]}],
        [{"data": one, "includes": INCLUDES, "matching_rules": []} for one in (REPOST, REPLY)],
        FLAT,
    ],
    ids=["page", "stream", "flattened"],
)
def test_includes_are_joined_and_are_not_posts(read, records):
    result = read(lines(*records))
    assert (result.formats, result.ledger["read"]) == (["twitter_v2"], 2)
    assert result.table.select(
        "handle", "profile_location", "text", "is_repost", "reply_to", "mentions"
    ).rows() == [
        ("Ann", "Leeds", "all of it", True, None, ["bob"]),
        ("Bob", "Paris", "yes", False, "91", []),
    ]
    assert result.table.select("lat", "lon", "place", "place_lat").row(1) == (
        52.5,
        13.4,
        "Berlin",
        52.5,
    )


def test_each_page_has_its_own_includes(read):
    pages = [
        {
            "data": [{"id": str(n), "author_id": "7", "text": "hi"}],
            "includes": {"users": [ANN | {"location": town}]},
        }
        for n, town in enumerate(["Leeds", "York"])
    ]
    empty, error = {"meta": {"result_count": 0}}, {"errors": [{"title": "operational-disconnect"}]}
    result = read(lines(pages[0], empty, error, pages[1]))
    assert (result["profile_location"], result.ledger["notices"]) == (["Leeds", "York"], 2)


@pytest.mark.parametrize("order", [1, -1])
def test_the_newest_edit_wins(read, order):
    first = {"id": "10", "text": "a long first draft", "edit_history_tweet_ids": ["10"]}
    second = {"id": "11", "text": "final", "edit_history_tweet_ids": ["10", "11"]}
    result = read(lines(*[{"data": first}, {"data": second}][::order]))
    assert result.only("id", "text") == ("11", "final")
    assert result.counts() == {"replaced by a later edit": 1}


def test_twarc_csv(read):
    result = read(
        "id,referenced_tweets.retweeted.id,retweeted_username,author_id,text,author.username,geo.coordinates.coordinates\n"
        '1,90,Bob,7,one\\ntwo,Ann,"[13.4, 52.5]"\n'
    )
    assert result.formats == ["twarc_csv"]
    assert result.only("text", "is_repost", "mentions", "lat", "handle") == (
        "one\ntwo",
        True,
        ["bob"],
        52.5,
        "Ann",
    )

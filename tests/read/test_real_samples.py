from datetime import date

import pytest
from read.made_up import read_source

pytestmark = pytest.mark.realdata


@pytest.mark.parametrize(
    ("name", "format", "kept"),
    [
        ("formats/bluesky/jetstream.jsonl", "bluesky_jetstream", 17),
        ("formats/bluesky/post_views.json", "bluesky", 20),
        ("formats/hydrator/tweets.csv", "hydrator", 60),
        ("formats/mastodon/api_public_timeline_testserver.json", "mastodon", 8),
        ("formats/reddit/thread.json", "reddit", 13),
        ("formats/snscrape/tweets.jsonl", "snscrape", 30),
        ("formats/twitter_v1/hydrated.jsonl", "twitter_v1", 60),
        ("formats/twitter_v1/rest_array.json", "twitter_v1", 3),
        ("formats/twitter_v2/flat.jsonl", "twitter_v2", 100),
        ("formats/twitter_v2/streaming_output_with_error.jsonl", "twitter_v2", 7),
        ("formats/x_archive/tweets.js", "x_archive", 30),
        ("stream2017/tweets.jsonl.zst", "twitter_v1", 52_752),
        ("geocov19/posts.parquet", "parquet", 116_273),
    ],
)
def test_samples(data_folder, name, format, kept):
    result = read_source(data_folder / name, language=False)
    assert (result.formats, result.table["created_at"].count()) == ([format], kept)


@pytest.mark.parametrize("name", ["brexit", "geo_tweets"])
def test_twarc_csv_agrees_with_the_pages_that_it_was_made_from(data_folder, name):
    pages = read_source(data_folder / f"formats/twitter_v2/{name}.jsonl").table
    table = read_source(data_folder / f"formats/twarc_csv/{name}.csv").table
    assert table.equals(pages)


def test_day_first_dates(data_folder):
    times = read_source(data_folder / "covid19senti/Corona_NLP_train.csv", language=False).table[
        "created_at"
    ]
    assert (times.count(), times.min().date(), times.max().date()) == (
        41_157,
        date(2020, 3, 16),
        date(2020, 4, 14),
    )

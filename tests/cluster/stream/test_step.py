import json

import polars as pl
import pytest
from cluster.stream.streaming import ListedStream, deletion, post, rows, week_of_posts
from small_world import world

import isogloss
from isogloss.cluster.stream import memory

PLACE = ["country", "region", "city", "lat", "lon", "confidence"]


def test_a_batch_gets_what_the_commands_give_with_the_same_model(tmp_path):
    isogloss.train("locate", world(), output=tmp_path / "model")
    posts = world(seed=1).drop("lat", "lon", "true_region")
    stream = ListedStream(tmp_path / "out", files={"model": tmp_path / "model"})
    found = stream.feed([json.dumps(row).encode() for row in posts.to_dicts()])
    located = isogloss.locate(posts, model=tmp_path / "model").drop("evidence")
    assert located["region"].count() > 200
    assert found.select("author", *PLACE).unique(maintain_order=True).equals(located)
    moods = isogloss.sentiment(posts)
    assert found.select(moods.columns).equals(moods)


def test_dialects_and_keyword_topics_are_given(tmp_path):
    stream = ListedStream(tmp_path, files={"topic_keywords": {"rain": "rain", "flu": "flu"}})
    texts = ["the flu is back", "انا عايز اروح البيت دلوقتي عشان تعبان اوي", "rain again"]
    found = stream.feed([post(n, text=text, lang=None) for n, text in enumerate(texts)])
    assert found.select("topic", "dialect").rows() == [(1, None), (None, "EGY"), (0, None)]


def test_evidence_builds_up_over_batches_and_survives_a_restart(tmp_path):
    first = ListedStream(tmp_path).feed([post(1), post(2, "bo", lat=53.8, lon=-1.55)])
    assert first["region"].to_list() == [None, "GB-ENG"]
    stream = ListedStream(tmp_path)
    second = stream.feed([post(3, profile_location="Austin, TX"), post(4, "bo"), post(5, "cy")])
    assert second["region"].to_list() == ["US-TX", "GB-ENG", None]
    assert stream.feed([post(6), post(7, "bo")])["region"].to_list() == ["US-TX", "GB-ENG"]


def test_without_a_model_nothing_is_learned_from_a_batch(tmp_path):
    labelled = [post(n, f"a{n}", "howdy pardner", lat=30.27, lon=-97.74) for n in range(40)]
    labelled += [post(n, f"a{n}", "ey up duck", lat=53.8, lon=-1.55) for n in range(40, 80)]
    found = ListedStream(tmp_path).feed([*labelled, post(99, text="howdy pardner")])
    assert found["region"][-1] is None


def test_a_first_geotag_or_a_new_profile_counts_at_once(tmp_path):
    stream = ListedStream(tmp_path)
    stream.feed([post(n, who, profile_location="Leeds, England") for n, who in enumerate("ab" * 9)])
    moved = [post(50, "a", lat=30.27, lon=-97.74), post(51, "b", profile_location="Austin, TX")]
    assert stream.feed(moved)["region"].to_list() == ["US-TX", "US-TX"]


def test_a_post_that_was_sent_twice_is_written_once(tmp_path):
    ListedStream(tmp_path).feed([post(1), post(1), post(2)])
    stream = ListedStream(tmp_path)
    stream.feed([post(2), post(1)])
    stream.feed([post(2), post(3)])
    assert rows(tmp_path)["offset"].to_list() == [0, 2, 6]
    assert sum(stream.journal.position.totals["records"]["duplicates"].values()) == 4


def test_a_deleted_post_is_listed_and_erased_from_the_memory(tmp_path):
    stream = ListedStream(tmp_path)
    stream.feed([post(1, text="secret words", lat=53.8, lon=-1.55), post(2)])
    stream.feed([deletion(1)])
    stream.finish()
    stream.feed([post(1, text="secret words")])
    assert rows(tmp_path, "deleted")["id"].to_list() == [rows(tmp_path)["id"][0]]
    assert rows(tmp_path).height == 2
    kept = rows(tmp_path, "state/memory")
    assert kept.select("text", "lat").rows() == [("", None), ("what a lovely day it is", None)]


def test_the_memory_stays_bounded(tmp_path):
    stream = ListedStream(tmp_path, remember=100)
    for batch in range(4):
        stream.feed([post(batch * 100 + n, f"a{batch}-{n}") for n in range(60)])
    kept = rows(tmp_path, "state/memory")
    assert kept["offset"].to_list() == list(range(140, 240))


def remembered(authors, answers=()):
    table = pl.DataFrame({"who": authors, "serial": range(len(authors))})
    answer = pl.when(pl.col("serial").is_in(answers)).then(pl.lit([0], pl.List(pl.Int32)))
    return memory.as_memory(table.with_columns(regions=answer))


def test_the_authors_who_were_heard_from_last_are_kept():
    assert memory.forget(remembered([1, 2, 2, 3, 1]), 3)["serial"].to_list() == [0, 3, 4]


def test_one_busy_author_does_not_crowd_out_the_others():
    kept = memory.forget(remembered([1, 2, *[3] * 5000]), 1000)
    assert kept["who"].value_counts().sort("who")["count"].to_list() == [1, 1, 200]


@pytest.mark.parametrize(
    ("located_on", "posts", "is_due"),
    [(0, 1, True), (1, 2, True), (4, 7, False), (4, 8, True), (200, 279, False), (200, 280, True)],
)
def test_an_author_is_located_again_when_their_posts_have_grown(located_on, posts, is_due):
    due = memory.outgrown(remembered([1] * posts, [located_on - 1]))
    assert due.to_list() == [1] * is_due


def test_a_busy_author_keeps_their_answer_when_the_memory_is_tidied(tmp_path):
    stream = ListedStream(tmp_path, remember=100)
    stream.feed(week_of_posts(0, authors=1, posts=300))
    assert stream.feed([post(999, "a0")])["region"].to_list() == ["US-TX"]

import polars as pl
import pytest

import isogloss
from isogloss.synthetic import TOPICS


@pytest.fixture(scope="module")
def posts(synthetic):
    return synthetic.head(4000)


def agreement(found, posts):
    """The share of posts that are in their true topic's main found topic."""
    pairs = posts.join(found.posts, on="id").group_by("true_topic", "topic").len()
    return (
        pairs.sort("len").unique("true_topic", keep="last").unique("topic")["len"].sum()
        / posts.height
    )


def test_the_asked_number_of_topics_is_written(posts, tmp_path):
    found = isogloss.topics(posts, topics=6, output=tmp_path)
    table = pl.read_csv(tmp_path / "topics.csv")
    assert table["topic"].to_list() == list(range(6))
    assert table["words"].str.split(" ").list.len().min() >= 10
    assert pl.read_parquet(tmp_path / "posts.parquet")["id"].equals(posts["id"])
    assert agreement(found, posts) > 0.98


def test_keywords_places_and_spam_do_not_take_over(posts):
    marked = posts.with_columns(pl.col("text") + " #covid19 in Chicago")
    spam = marked.head(1500).with_columns(
        id="spam" + pl.col("id"),
        text="win a free phone today click the link below #covid19 code " + pl.col("id"),
    )
    found = isogloss.topics(pl.concat([marked, spam]), topics=len(TOPICS))
    assert not {"covid19", "chicago", "the"} & set(" ".join(found.topics["words"]).split())
    assert agreement(found, posts) > 0.95


def test_too_little_text_is_refused():
    with pytest.raises(isogloss.IsoglossError, match="too few for topics"):
        isogloss.topics(pl.DataFrame({"text": ["hello there", "good morning"]}))

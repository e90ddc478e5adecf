import polars as pl
from topic_posts import make_posts

from isogloss import posts as post_table
from isogloss.posts import Posts
from isogloss.tasks.topics import sample
from isogloss.tasks.topics.templates import post_weights, without_near_duplicates
from isogloss.text.tokens import tokenize


def test_the_sample_is_bounded_and_does_not_depend_on_batches_or_order(monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_POSTS", 100)
    posts = make_posts(count=500).with_columns(lang=pl.lit("en"))
    whole = sample.Sample.of(Posts.of(posts)).posts
    monkeypatch.setattr(post_table, "BATCH_POSTS", 70)
    assert whole.height == 100
    assert sample.Sample.of(Posts.of(posts.reverse())).posts.equals(whole)


def test_ten_copies_of_a_text_are_kept():
    posts = make_posts(count=50).with_columns(text=pl.lit("same"), lang=pl.lit("en"))
    assert sample.Sample.of(Posts.of(posts)).posts.height == 10


def test_copies_share_the_weight_of_two_posts_and_an_author_that_of_five():
    texts = [f"a b c d e n{n}" for n in range(8)] + ["so short"] * 4 + [f"w{n}" for n in range(10)]
    authors = [f"a{n}" for n in range(12)] + ["busy"] * 10
    weights = post_weights(tokenize(pl.Series(texts)), pl.Series(authors))
    assert weights.tolist() == [2 / 8] * 8 + [2 / 4] * 4 + [5 / 10] * 10


def test_the_first_of_near_duplicates_stays():
    texts = ["a b c d e f", "RT @x a b c d e f!", "a b c d e g h i j k l m", "hi all", "Hi, all"]
    kept = without_near_duplicates(tokenize(pl.Series(texts)))
    assert kept.tolist() == [True, False, True, True, False]

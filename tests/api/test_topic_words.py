import numpy as np
import polars as pl
import pytest
from topic_posts import (
    ARABIC,
    THEMES,
    agreement,
    make_posts,
    shown_words,
)

import isogloss

TEXT = pl.col("text")
THEME_WORDS = set(" ".join(THEMES.values()).split())


@pytest.fixture(scope="module")
def posts():
    return make_posts()


def scattered(posts, words):
    """Add one of the words to each post, whatever its theme."""
    added = pl.Series(np.random.default_rng(1).choice(words, posts.height))
    return posts.with_columns(TEXT + " " + added)


def test_search_words_and_their_spin_offs_are_left_out(posts):
    tags = ["covid", "covid", "covid", "#covid19", "#CovidUpdate", "coronavirus", "coronavirus"]
    found = isogloss.topics(scattered(posts, tags), topics=4)
    assert shown_words(found) == THEME_WORDS


@pytest.mark.parametrize(
    ("language", "fillers"),
    [("es", "porque también cuando nosotros"), ("tr", "çünkü ancak böyle için")],
)
def test_stop_words_of_other_languages_are_left_out(language, fillers):
    # In one theme alone they would be its most telling words.
    own = make_posts({"vaccines": THEMES["vaccines"]}, 300, fillers=fillers, seed=1)
    others = make_posts(count=900).filter(pl.col("theme") != "vaccines")
    mixed = pl.concat([own.with_columns(lang=pl.lit(language)), others], how="diagonal")
    assert shown_words(isogloss.topics(mixed, topics=4)) == THEME_WORDS


def test_places_neither_make_nor_name_topics(posts):
    towns = ["in Los Angeles, California", "in Buffalo, New York", "in Houston, Texas"]
    found = isogloss.topics(scattered(posts, towns), topics=4)
    assert shown_words(found) == THEME_WORDS
    assert agreement(found, posts) == 1


@pytest.mark.parametrize(
    "flood",
    [
        {"text": pl.lit("RT @star: stunning trophy parade confetti fireworks anthem stadium")},
        {"text": "win a free phone prize click link claim bonus code " + pl.col("id")},
    ],
    ids=["reposts", "template"],
)
def test_copies_neither_make_topics_nor_swell_them(posts, flood):
    copies = make_posts(count=3000, seed=1).with_columns(**flood)
    found = isogloss.topics(pl.concat([posts, copies]), topics=4)
    assert shown_words(found) == THEME_WORDS
    assert found.topics["posts"].to_list() == [300] * 4


def test_swearing_is_left_out_unless_asked_for(posts):
    rude = posts.with_columns(pl.when(theme="schools").then(TEXT + " Fuuucking").otherwise(TEXT))
    rude = rude.with_columns(pl.when(theme="transport").then(TEXT + " shit").otherwise(TEXT))
    assert shown_words(isogloss.topics(rude, topics=4)) == THEME_WORDS
    assert "shit" in " ".join(isogloss.topics(rude, topics=4, profanity=True).topics["name"])


def test_the_parts_of_addresses_are_no_words(posts):
    added = pl.when(theme="schools").then(pl.lit(" jo.bloggs@mailhost.co.uk (headsite.org/apply)"))
    found = isogloss.topics(
        posts.with_columns(TEXT + added.otherwise(pl.lit(" bit.ly/go"))), topics=4
    )
    assert shown_words(found) == THEME_WORDS


def test_ignored_words_are_left_out(posts):
    found = isogloss.topics(posts, topics=4, ignore="Jab, #vacc*")
    assert THEME_WORDS - shown_words(found) == {"jab", "vaccine"}


def test_styled_letters_count_as_plain_ones(posts):
    small = dict(zip("abcdefghijklmnopqrstuvwyz", "ᴀʙᴄᴅᴇғɢʜɪᴊᴋʟᴍɴᴏᴘǫʀsᴛᴜᴠᴡʏᴢ", strict=True))
    is_styled = pl.int_range(pl.len()) % 3 == 0
    styled = posts.with_columns(
        pl.when(is_styled).then(TEXT.str.replace_many(small)).otherwise(TEXT)
    )
    found = isogloss.topics(styled, topics=4)
    assert shown_words(found) == THEME_WORDS
    assert agreement(found, posts) == 1


def test_arabic_words_name_topics_whole_and_once():
    posts = make_posts(ARABIC, 600, fillers="في من على وهذا")
    joined = pl.when(pl.int_range(pl.len()) % 5 == 0).then(TEXT.str.replace("لقاح", "واللقاح"))
    found = isogloss.topics(posts.with_columns(joined.otherwise(TEXT)), topics=2)
    assert shown_words(found) == set(" ".join(ARABIC.values()).split())
    assert agreement(found, posts) == 1

import json

import polars as pl
import pytest
from topic_posts import FLOODS, THEMES, make_posts, topic_with

import isogloss
from isogloss.model_folder import ModelFolder
from isogloss.text.tokens import hash_words


@pytest.fixture(scope="module")
def posts():
    return make_posts()


@pytest.fixture(scope="module")
def saved(posts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    return folder, isogloss.topics(posts, topics=4, save_model=folder)


def test_a_week_of_the_same_themes_changes_no_id_and_adds_none(posts, saved):
    folder, before = saved
    surge = make_posts({"schools": THEMES["schools"]}, 3000, weeks=[4], seed=1)
    after = isogloss.topics(pl.concat([posts, surge]), model=folder)
    assert after.topics["words"].equals(before.topics["words"])
    assert set(after.topics["origin"]) == {"saved"}
    assert after.posts.head(posts.height).equals(before.posts)


@pytest.mark.parametrize("with_earlier_weeks", [True, False])
def test_a_new_theme_gets_the_next_id_and_keeps_it(posts, saved, tmp_path, with_earlier_weeks):
    folder, before = saved
    week = make_posts(THEMES | FLOODS, 300, weeks=[4], seed=1)
    later = pl.concat([posts, week]) if with_earlier_weeks else week
    after = isogloss.topics(later, model=folder, save_model=tmp_path)
    assert after.topics["origin"].to_list() == ["saved"] * 4 + ["new"]
    assert set(after.topics["words"][4].split()) == set(FLOODS["floods"].split())
    assert (after.posts["topic"] == 4).equals(later["theme"] == "floods", check_names=False)

    again = isogloss.topics(pl.concat([posts, week]), model=tmp_path)
    assert again.topics["origin"].to_list() == ["saved"] * 5
    assert again.posts.head(posts.height).equals(before.posts)
    assert again.posts.tail(week.height).equals(after.posts.tail(week.height))


def test_a_week_of_nothing_but_a_new_theme_shows_it(saved):
    found = isogloss.topics(make_posts(FLOODS, 200, seed=1), model=saved[0])
    assert found.topics["posts"].to_list() == [0, 0, 0, 0, 200]


def test_a_saved_model_assigns_a_single_post(saved):
    found = isogloss.topics(pl.DataFrame({"text": ["my bus is late"]}), model=saved[0])
    assert found.posts["topic"].to_list() == [topic_with(saved[1], "bus")]


def test_keywords_added_to_a_model_take_the_next_ids(posts, saved):
    found = isogloss.topics(posts, model=saved[0], keywords={"Jabs": ["jab"]})
    assert found.topics["name"][4] == "Jabs"
    assert (found.posts["topic"] == 4).equals(posts["text"].str.contains("jab"), check_names=False)


def test_a_word_of_nine_authors_is_not_saved_however_often_they_use_it(posts, tmp_path):
    own = [
        (f"{word}{n}", word)
        for word, authors in {"zorp": 9, "blick": 10}.items()
        for n in range(authors)
    ]
    extra = make_posts(count=5 * len(own), seed=1).with_columns(
        author=pl.Series([author for author, _ in own] * 5),
        text=pl.col("text") + " " + pl.Series([word for _, word in own] * 5),
    )
    summary = isogloss.train("topics", pl.concat([posts, extra]), output=tmp_path, topics=4)
    assert summary["topics"] == 4
    hashes = ModelFolder.load(tmp_path, "topics").arrays["0.hashes"]
    assert [each in hashes for each in hash_words(["zorp", "blick"])] == [False, True]
    assert not any(b"zorp" in file.read_bytes() for file in tmp_path.iterdir())


def test_a_damaged_model_is_refused(posts, tmp_path):
    isogloss.train("topics", posts, output=tmp_path, topics=4)
    saved = json.loads((tmp_path / "model.json").read_text())
    del saved["settings"]["topics"][0]
    (tmp_path / "model.json").write_text(json.dumps(saved))
    with pytest.raises(isogloss.IsoglossError, match="damaged"):
        isogloss.topics(posts, model=tmp_path)

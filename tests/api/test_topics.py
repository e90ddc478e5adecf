import subprocess
import sys
from datetime import timedelta

import polars as pl
import pytest
from topic_posts import (
    MONDAY,
    THEMES,
    agreement,
    make_posts,
    shown_words,
    topic_with,
)
from typer.testing import CliRunner

import isogloss
from isogloss import IsoglossError
from isogloss.compare.topics import measures

TEXT = pl.col("text")
THEME_WORDS = set(" ".join(THEMES.values()).split())


@pytest.fixture(scope="module")
def posts():
    return make_posts()


def test_the_asked_number_of_topics_is_written(posts, tmp_path):
    found = isogloss.topics(posts, topics=4, output=tmp_path)
    table = pl.read_csv(tmp_path / "topics.csv")
    assert table["topic"].to_list() == [0, 1, 2, 3]
    assert table["words"].str.split(" ").list.len().min() >= 10
    assert table["posts"].to_list() == [300] * 4
    assert pl.read_parquet(tmp_path / "posts.parquet")["id"].equals(posts["id"])
    assert pl.read_csv(tmp_path / "periods.csv").height == 4 * 4
    assert agreement(found, posts) == 1


@pytest.mark.parametrize("count", [1, 2, 9])
def test_any_number_of_topics_can_be_asked_for(posts, count):
    table = isogloss.topics(posts, topics=count).topics
    assert table.height == count
    assert table["posts"].min() >= 0.005 * posts.height
    assert table["words"].str.split(" ").list.len().min() >= 10


def test_the_number_of_topics_is_found_unasked(posts):
    assert isogloss.topics(posts).topics.height == 4


def test_neither_seed_nor_row_order_changes_the_topics(posts):
    nameless = posts.drop("author")
    first = isogloss.topics(nameless, topics=6)
    second = isogloss.topics(nameless.sample(fraction=1, shuffle=True, seed=1), topics=6, seed=5)
    assert first.topics.equals(second.topics)
    assert first.posts.sort("id").equals(second.posts.sort("id"))


def test_only_a_post_with_no_known_word_is_left_without_a_topic(posts):
    odd = pl.DataFrame({"id": ["x", "y"], "text": ["the jab", "well then"]})
    found = isogloss.topics(pl.concat([posts, odd], how="diagonal"), topics=4)
    assert found.posts["topic"].null_count() == 1
    assert found.posts["topic"][-2:].to_list() == [topic_with(found, "jab"), None]


def test_a_short_week_is_marked_and_its_shares_do_not_fall():
    posts = make_posts(count=2400).filter(pl.col("created_at") < MONDAY + timedelta(days=23))
    periods = isogloss.topics(posts, topics=4).periods.filter(topic=0)
    assert periods["period"].to_list() == ["2024-W10", "2024-W11", "2024-W12", "2024-W13"]
    assert periods["note"].to_list() == [None, None, None, "partial"]
    assert periods["posts"][-1] < periods["posts"][0] / 2
    assert periods["share"].to_list() == pytest.approx([0.25] * 4, abs=0.06)


def test_sentiment_is_followed_by_topic_and_week(posts):
    is_bad = (pl.col("theme") == "schools") & (pl.col("created_at") >= MONDAY + timedelta(weeks=3))
    mood = pl.when(is_bad).then(pl.lit(" awful, I hate it")).otherwise(pl.lit(" great, I love it"))
    found = isogloss.topics(posts.with_columns(TEXT + mood, lang=pl.lit("en")), topics=4)
    gloomy = found.periods.filter(pl.col("negative") > pl.col("positive"))
    assert gloomy.select("topic", "period").rows() == [(topic_with(found, "teacher"), "2024-W13")]


def test_posts_without_dates_have_no_periods(posts):
    assert isogloss.topics(posts.drop("created_at"), topics=4).periods.is_empty()


def test_the_paper_preset_stems_and_keeps_a_token_for_links(posts):
    linked = pl.when(theme="schools").then(TEXT + " https://example.org/a").otherwise(TEXT)
    found = isogloss.topics(posts.with_columns(linked, lang=pl.lit("en")), topics=4, preset="paper")
    assert {"vaccin", "groceri", "xurl"} <= shown_words(found)
    assert agreement(found, posts) == 1


def test_the_paper_preset_needs_english(posts):
    with pytest.raises(IsoglossError, match="learns from English posts"):
        isogloss.topics(posts.with_columns(lang=pl.lit("fr")), preset="paper")


def test_the_default_needs_neither_torch_nor_scikit_learn(posts, tmp_path):
    posts.write_parquet(tmp_path / "in.parquet")
    code = (
        "import sys; sys.modules.update(torch=None, sklearn=None, tomotopy=None); import isogloss;"
        "print(isogloss.topics(sys.argv[1], topics=4).topics.height)"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code, tmp_path / "in.parquet"]).strip()
        == b"4"
    )


def test_the_command_takes_keywords_and_saves_a_model(posts, tmp_path, monkeypatch):
    from isogloss.cli.app import app

    monkeypatch.chdir(tmp_path)
    posts.write_csv("in.csv")
    (tmp_path / "own.txt").write_text("Jabs: jab, dose\n")
    given = "topics in.csv -o out --keywords own.txt --topics 4 --period month --save-model m"
    assert CliRunner().invoke(app, given.split()).exit_code == 0
    assert pl.read_csv("out/topics.csv")["origin"].to_list() == ["keywords"] + ["found"] * 4
    assert set(pl.read_csv("out/periods.csv")["period"]) == {"2024-03"}
    assert (tmp_path / "m" / "model.json").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"topics": 0}, "--topics 0: out of range"),
        ({"method": "bertopic"}, "--method bertopic: not known"),
        ({"setting": "epochs=3"}, "cooccurrence has no settings"),
        ({"method": "dynamic", "setting": "drift=-1"}, "drift=-1.0: out of range"),
        ({"label_column": "theme"}, "learns from no labels"),
        ({"model": "m", "topics": 3}, "--topics: a saved model has settled this"),
        ({"model": "m"}, "no model.json"),
        ({"preset": "thesis"}, "--preset thesis: not known"),
        ({"period": "year"}, "--period year: not known"),
    ],
)
def test_bad_options_are_refused_before_the_posts_are_read(options, message):
    with pytest.raises(IsoglossError, match=message):
        isogloss.topics(pl.DataFrame({"no text": [1]}), **options)


def test_too_little_text_is_refused():
    with pytest.raises(IsoglossError, match="too few for topics"):
        isogloss.topics(pl.DataFrame({"text": ["hello there", "good morning"]}))


def test_a_keyword_file_is_never_written_over(posts, tmp_path):
    (tmp_path / "topics.csv").write_text("topic,keywords\njabs,jab\n")
    with pytest.raises(IsoglossError, match="also an input"):
        isogloss.topics(posts, keywords=tmp_path / "topics.csv", output=tmp_path)


@pytest.mark.realdata
def test_topics_follow_the_events_of_crisislex(data_folder):
    posts = pl.read_parquet(data_folder / "topics" / "crisislex_t26.parquet")
    found = isogloss.topics(posts.select("text"), topics=26).posts["topic"]
    assert found.null_count() < 0.02 * posts.height
    assert measures.agreement(found.fill_null(-1).to_numpy(), posts["event"].to_numpy()) > 0.7


def test_train_learns_nothing_from_posts_marked_test(posts, tmp_path):
    is_test = TEXT.str.contains("|".join(next(iter(THEMES.values())).split()))
    marked = posts.with_columns(part=pl.when(is_test).then(pl.lit(" Test")))
    isogloss.train("topics", marked, split_column="part", output=tmp_path / "split")
    isogloss.train("topics", posts.remove(is_test), output=tmp_path / "rest")
    split, rest = ((tmp_path / name / "model.json").read_text() for name in ("split", "rest"))
    assert split == rest

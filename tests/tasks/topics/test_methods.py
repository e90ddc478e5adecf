from datetime import timedelta

import numpy as np
import polars as pl
import pytest
from topic_posts import MONDAY, agreement, make_posts, tiny_embeddings, topic_with

import isogloss
from isogloss.places.atlas import load_atlas
from isogloss.read import read_posts
from isogloss.tasks.topics import TopicFinding


@pytest.fixture(scope="module")
def posts():
    return make_posts()


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    embeddings = tiny_embeddings(tmp_path_factory.mktemp("embeddings"))
    return {"embeddings": embeddings, "cache": False, "epochs": 12, "learning_rate": 0.02}


def fit(posts, **options):
    finding = TopicFinding(**options)
    with read_posts(posts, extra=finding.columns) as collection:
        return finding.fit(collection.posts, load_atlas())


@pytest.mark.parametrize("method", ["cooccurrence", "dynamic", "lda", "nmf", "ctm", "sntm"])
def test_each_method_finds_the_themes_and_its_saved_model_agrees(posts, network, method, tmp_path):
    setting = network if method in ("ctm", "sntm") else None
    found = isogloss.topics(posts, method=method, topics=4, setting=setting, save_model=tmp_path)
    assert agreement(found, posts) > 0.95
    assert len({topic_with(found, word) for word in ("jab", "teacher", "pasta", "bus")}) == 4
    assert isogloss.topics(posts, model=tmp_path).posts.equals(found.posts)


@pytest.mark.parametrize("method", ["lda", "nmf", "ctm"])
def test_the_same_seed_gives_the_same_topics(posts, network, method):
    setting = network | {"epochs": 1} if method == "ctm" else {"iterations": 20}
    first, second = (fit(posts, method=method, topics=6, setting=setting) for _ in range(2))
    assert first.weighted_words().equals(second.weighted_words())


def test_labels_of_some_posts_decide_which_themes_share_a_topic(posts, network):
    setting = network | {"label_weight": 30}
    for pair in (["vaccines", "schools"], ["vaccines", "transport"]):
        side = pl.col("theme").is_in(pair).cast(str)
        labelled = posts.with_columns(side=pl.when(pl.int_range(pl.len()) % 3 == 0).then(side))
        found = isogloss.topics(
            labelled, method="sntm", topics=2, setting=setting, label_column="side"
        )
        unlabelled = labelled.filter(pl.col("side").is_null())
        assert agreement(found, unlabelled.with_columns(theme=side)) > 0.95


@pytest.fixture(scope="module")
def changed():
    """From the fourth of six weeks, "mandate" takes the place of "booster"."""
    is_after = pl.col("created_at") >= MONDAY + timedelta(weeks=3)
    text = pl.when(is_after).then(pl.col("text").str.replace("booster", "mandate"))
    posts = make_posts(count=2400, weeks=range(6)).with_columns(text.otherwise("text"))
    # With ten words in all, the list of ten has room for the new one.
    return posts.with_columns(pl.col("text").str.replace_all("needle|immunity", ""))


@pytest.mark.parametrize("method", ["dynamic", "cooccurrence"])
def test_a_planted_change_of_words_is_listed_in_its_week_alone(changed, method):
    found = isogloss.topics(changed, method=method, topics=4)
    news = found.periods.filter(pl.any_horizontal(pl.col("entered", "left").is_not_null()))
    assert news.select("topic", "period", "entered", "left").rows() == [
        (topic_with(found, "jab"), "2024-W13", "mandate", "booster")
    ]


def test_the_dynamic_models_own_words_move_most_in_that_week(changed):
    layer = fit(changed, method="dynamic", topics=4).model.learned[1]
    steps = np.diff(layer.method.weekly, axis=0)
    week, word, _ = np.unravel_index(steps.argmax(), steps.shape)
    assert (week + 1, layer.vocabulary.words[word]) == (3, "mandate")


def test_less_drift_holds_the_words_stiller(changed):
    def movement(drift):
        method = (
            fit(changed, method="dynamic", topics=4, setting={"drift": drift})
            .model.learned[1]
            .method
        )
        return np.abs(np.diff(method.weekly, axis=0)).max()

    assert movement(0.001) < movement(1) / 5


def test_a_theme_with_no_dates_keeps_its_topic_in_the_dynamic_model(posts):
    partly = posts.with_columns(pl.when(pl.col("theme") != "schools").then("created_at"))
    assert agreement(isogloss.topics(partly, method="dynamic", topics=4), posts) == 1


def test_the_dynamic_method_needs_dates(posts):
    with pytest.raises(isogloss.IsoglossError, match="two weeks or more"):
        isogloss.topics(posts.drop("created_at"), method="dynamic")


def test_a_periods_words_each_have_ten_authors_in_it(posts):
    late = make_posts({"one": "jab dose nurse shot clinic"}, 10, weeks=[4], seed=1)
    days = pl.date_range(MONDAY.date(), MONDAY.date() + timedelta(days=34), eager=True)
    periods = pl.DataFrame({"day": days, "period": days.dt.to_string("%V")})
    for authors, rows in ((late["author"], 1), ([*"aabcdefghi"], 0)):
        found = fit(pl.concat([posts, late.with_columns(author=pl.Series(authors))]), topics=4)
        assert found.words_by_period(periods, "UTC").filter(period="14").height == rows


def test_weights_fall_from_one(posts):
    weights = fit(posts, topics=4).weighted_words().group_by("topic").agg("weight")["weight"]
    assert all(own[0] == 1 and own.is_sorted(descending=True) for own in weights)

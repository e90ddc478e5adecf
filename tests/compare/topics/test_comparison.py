import polars as pl
import pytest
from topic_posts import make_posts, tiny_embeddings

import isogloss
from isogloss.compare.topics.sweep import recommended
from isogloss.synthetic import TOPICS


@pytest.fixture(scope="module")
def posts():
    return make_posts(TOPICS, 2400)


def values(evaluation, method):
    return dict(evaluation.metrics.filter(method=method).select("metric", "value").rows())


def test_the_sweep_recommends_the_planted_number(posts, tmp_path):
    evaluation = isogloss.evaluate("topics", posts, output=tmp_path)
    assert values(evaluation, "cooccurrence")["recommended_topics"] == len(TOPICS)
    tried = pl.read_csv(tmp_path / "topic_sweep.csv")["topics"]
    assert (tried.min(), tried.max()) == (5, 50)
    assert "How many topics?" in (tmp_path / "topic_sweep.svg").read_text()
    assert "Coherence of each topic" in (tmp_path / "topic_words.svg").read_text()


def test_methods_and_a_saved_model_are_scored_alike(posts, tmp_path):
    isogloss.train("topics", posts, output=tmp_path / "model", topics=2)
    evaluation = isogloss.evaluate(
        "topics",
        posts,
        method="cooccurrence,nmf",
        model=tmp_path / "model",
        topics=6,
        label_column="theme",
        setting={"iterations": 100, "embeddings": tiny_embeddings(tmp_path / "vectors")},
    )
    for method in ("cooccurrence", "nmf"):
        found = values(evaluation, method)
        # A word is in 5/12 of its theme's posts, and a pair in 5/33; a theme has a sixth of them.
        assert found["npmi"] == pytest.approx(0.45, abs=0.03)
        assert found["irbo"] == found["distinct_words"] == found["label_agreement"] == 1
        assert found["embedding_coherence"] > 0.3
        assert -1 <= found["external_embedding_coherence"] <= 1
    assert values(evaluation, "model")["label_agreement"] < 0.6
    sampled = evaluation.metrics.filter(metric="npmi")
    assert (sampled["low"] < sampled["value"]).all() and (sampled["value"] < sampled["high"]).all()


def test_the_most_topics_that_read_as_well_are_recommended():
    sweep = pl.DataFrame(
        {"topics": [5, 10, 20], "value": [0.3, 0.28, 0.2], "low": [0.25, 0.2, 0.1]}
    )
    assert recommended(sweep.with_columns(metric=pl.lit("quality"))) == 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sweep": "depth"}, "--sweep depth: not known"),
        ({"sweep": "topics=5,many"}, "not understood"),
        ({"setting": "epochs=2"}, "--setting epochs: not a setting of cooccurrence"),
    ],
)
def test_bad_options_are_refused(posts, options, message):
    with pytest.raises(isogloss.IsoglossError, match=message):
        isogloss.evaluate("topics", posts, **options)


def test_copies_of_training_posts_are_not_scored(posts):
    twice = pl.concat(
        posts.with_columns(pl.col("id", "author") + part, part=pl.lit(part))
        for part in ("train", "test")
    )
    with pytest.raises(isogloss.IsoglossError, match="Only 0 held-out posts"):
        isogloss.evaluate("topics", twice, split_column="part")

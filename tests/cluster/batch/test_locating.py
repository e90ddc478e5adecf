import json

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import isogloss
from isogloss import IsoglossError
from isogloss.synthetic import POST_COLUMNS, generate

pytestmark = pytest.mark.cluster
KEYS = ["region", "period", "topic"]


@pytest.fixture(scope="module")
def truth():
    return generate(1500)


@pytest.fixture(scope="module")
def posts(truth, tmp_path_factory):
    path = tmp_path_factory.mktemp("posts") / "posts.parquet"
    truth.select(POST_COLUMNS).write_parquet(path)
    return path


def assert_same_answers(there, here):
    # Sums in another order may change a confidence's last digit.
    assert_frame_equal(there, here, abs_tol=2e-4)
    assert here["region"].count() > here.height / 3


def test_a_model_trained_on_spark_gives_the_same_rows_there_and_here(spark, truth, posts, tmp_path):
    model = tmp_path / "model"
    summary = isogloss.train("locate", posts, output=model, spark=spark)
    alone = isogloss.train("locate", posts, output=tmp_path / "alone")
    assert summary["labels"] == alone["labels"]
    accuracy = (s["held_out"]["by_source"]["all"]["region_accuracy"] for s in (summary, alone))
    assert next(accuracy) == pytest.approx(next(accuracy), abs=0.02)

    # Some labels name authors whose posts are left out, and who are only mentioned.
    labels = truth.select("author", region="true_region").unique(maintain_order=True).head(200)
    some = truth.remove(pl.col("author").is_in(labels["author"].head(100).implode()))
    options = {"model": model, "labels": labels}
    here = isogloss.locate(some.select(POST_COLUMNS), **options)
    assert_same_answers(isogloss.locate(some.select(POST_COLUMNS), spark=spark, **options), here)
    assert here["evidence"].str.contains("graph").any()


def test_posts_are_located_alone_and_keep_their_order(spark, truth):
    few = truth.select(POST_COLUMNS).head(2500)
    here = isogloss.locate(few, unit="post", min_confidence=0)
    there = isogloss.locate(few, unit="post", min_confidence=0, spark=spark)
    assert there["id"].to_list() == few["id"].to_list()
    assert (there["region"] == here["region"]).mean() > 0.9


def test_analyze_gives_the_same_estimates_within_their_intervals(spark, hdfs, posts):
    folder = hdfs.new_folder()
    here = isogloss.analyze(posts, capitals=True)
    there = isogloss.analyze(posts, capitals=True, output=folder, spark=spark)
    assert there.topics["words"].to_list() == here.topics["words"].to_list()
    for name in ("posts", "authors", "ledger", "sentiment", "topics", "dates"):
        assert there.run[name] == here.run[name]
    assert there.run["locator"]["coverage"] == here.run["locator"]["coverage"]
    both = here.estimates.join(there.estimates, on=KEYS).drop_nulls(["authors", "authors_right"])
    assert both.height > 0.9 * here.estimates["authors"].count() > 100
    for name in ("authors", "share", "positive", "negative"):
        inside = both[f"{name}_right"].is_between(both[f"{name}_low"], both[f"{name}_high"])
        assert inside.mean() > 0.99
    assert json.loads(hdfs.read(f"{folder}/run.json"))["posts"] == here.run["posts"]


def test_the_papers_rule_learns_nothing_and_so_agrees_exactly(spark, posts):
    here, there = (isogloss.analyze(posts, location_rule="paper", spark=s) for s in (None, spark))
    assert_frame_equal(there.estimates, here.estimates, abs_tol=2e-3)


def test_a_method_that_needs_the_whole_graph_is_refused(spark, posts):
    with pytest.raises(IsoglossError, match="needs all the authors on one machine"):
        isogloss.locate(posts, method="propagation", spark=spark)

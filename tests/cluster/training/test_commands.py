import numpy as np
import polars as pl
import pytest
from labelled_posts import labelled
from small_world import world

import isogloss
from isogloss import IsoglossError, IsoglossWarning
from isogloss.cluster.training import mllib
from isogloss.cluster.training.limits import SAMPLE_POSTS
from isogloss.model_folder import ARRAYS

pytestmark = pytest.mark.cluster


def test_a_classifier_trained_from_hdfs_to_hdfs_is_the_local_one(spark, hdfs, tmp_path):
    folder, posts = hdfs.new_folder(), labelled().rename({"label": "Sentiment"})
    hdfs.write(f"{folder}/posts.csv", posts.write_csv().encode())
    summary = isogloss.train("sentiment", folder, output=f"{folder}/model", spark=spark)
    assert summary == isogloss.train("sentiment", posts, output=tmp_path)
    assert hdfs.read(f"{folder}/model/{ARRAYS}") == (tmp_path / ARRAYS).read_bytes()

    hdfs.write(f"{folder}/README.md", b"mine")
    with pytest.raises(IsoglossError, match="not a model's"):
        isogloss.train("sentiment", posts, output=folder, spark=spark)


def test_the_sample_is_bounded_and_takes_labelled_posts_first(spark, tmp_path):
    rest = labelled(size=600).with_columns(label=None, text=pl.col("text") + " again")
    frame = spark.createDataFrame(pl.concat([rest, labelled()], how="vertical_relaxed").to_arrow())
    spark.conf.set(SAMPLE_POSTS, "300")
    try:
        with pytest.warns(IsoglossWarning, match="300 of 840 posts"):
            summary = isogloss.train("sentiment", frame, output=tmp_path / "sampled")
    finally:
        spark.conf.unset(SAMPLE_POSTS)
    assert summary["labels"] == isogloss.train("sentiment", labelled(), output=tmp_path)["labels"]


def test_word2vec_puts_words_of_one_context_together(spark):
    random, groups = np.random.default_rng(0), (list("abcd"), list("wxyz"))
    texts = [random.choice(groups[n % 2], 6).tolist() for n in range(1000)]
    vectors = mllib.word2vec(spark, texts, list("azbw"), dimensions=8, window=3, epochs=1, seed=0)
    likeness = np.corrcoef(vectors)
    np.fill_diagonal(likeness, -1)
    assert likeness.argmax(axis=1).tolist() == [2, 3, 0, 1]


@pytest.mark.faults
def test_topics_trained_on_spark_are_the_local_ones(spark, tmp_path):
    posts = world().select("id", "author", "text")
    found = isogloss.train("topics", posts, output=tmp_path / "spark", topics=3, spark=spark)
    assert found == isogloss.train("topics", posts, output=tmp_path / "local", topics=3)


@pytest.mark.faults
def test_mllib_chooses_among_embeddings(spark):
    posts = world().select("id", "author", "text", "true_region")
    sweep = ["embeddings=mllib,word2vec-skip-gram", "windows=5", "dimensions=16"]
    found = isogloss.evaluate("locate", posts, label_column="true_region", sweep=sweep, spark=spark)
    table = found.tables["embeddings"].filter(metric="region_accuracy")
    assert table["classifier"].str.starts_with("MLlib").sum() == 8
    assert table["value"].min() > 0.4  # among four regions


@pytest.mark.faults
def test_deepgeoloc_learns_on_the_executors_and_opens_without_them(spark, tmp_path):
    known = world()
    setting = {"senses": "off", "width": 8, "dimensions": 16, "epochs": 2, "batch_size": 32}
    setting |= {"learning_rate": 0.02, "mixed_precision": False, "embedding": "mllib"}
    posts, how = known.select("id", "author", "text"), {"method": "deepgeoloc", "setting": setting}
    homes = known.select("author", region="true_region").unique("author", maintain_order=True)
    with pytest.raises(IsoglossError, match="Add --spark"):
        isogloss.train("locate", posts, output=tmp_path, labels=homes[::2], **how)
    isogloss.train("locate", posts, output=tmp_path, labels=homes[::2], spark=spark, **how)
    answers = isogloss.locate(posts, model=tmp_path, min_confidence=0).join(
        homes[1::2], on="author"
    )
    assert (answers["region"] == answers["region_right"]).mean() > 0.7

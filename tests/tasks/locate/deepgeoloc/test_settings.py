"""DeepGeoloc's settings: refusing bad ones, and choosing among embeddings."""

import pytest
from small_world import world

import isogloss
from isogloss import IsoglossError

POSTS = world()
HOMES = POSTS.select("author", region="true_region").unique("author", maintain_order=True)
TEXT = POSTS.select("id", "author", "text")
QUICK = {"senses": "off", "width": 8, "dimensions": 16, "epochs": 2}


def test_the_embedding_sweep_gives_a_table_and_a_figure(tmp_path):
    sweep = ["embeddings=fasttext-skip-gram,word2vec-cbow", "windows=3", "dimensions=8,32"]
    posts = POSTS.select("author", "text", "lat", "lon")
    table = isogloss.evaluate("locate", posts, sweep=sweep, output=tmp_path).tables["embeddings"]
    right = table.filter(metric="region_accuracy")
    assert right.height == 2 * 2 * 4
    assert right.filter(dimensions=32, classifier="SVM")["value"].max() > 0.5
    assert "fasttext-skip-gram" in (tmp_path / "embeddings.svg").read_text()
    with pytest.raises(IsoglossError, match="--sweep embeddings glove: not known"):
        isogloss.evaluate("locate", posts, sweep="embeddings=glove")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"embedding": "glove"}, "embedding=glove: no such file"),
        ({"senses": "nowhere"}, "senses=nowhere: not found"),
        ({"tfidf": "on"}, "Add attention=off"),
        ({"embedding": "word2vec", "longest": 4}, "applies only with embedding=fasttext"),
        ({"sense_epochs": 5}, "applies only with senses=FOLDER"),
        ({"embedding": "mllib"}, "Add --spark"),
        ({"width": 0}, "width=0: out of range"),
        ({"dropout": 1}, "dropout=1.0: out of range"),
        ({"shortest": 6}, "above longest=5"),
        ({"export": __file__}, "exists already"),
        ({"min_authors": 1000}, "No word of the posts was used by 1000 authors"),
    ],
)
def test_bad_settings_are_refused(setting, message):
    with pytest.raises(IsoglossError, match=message):
        isogloss.locate(TEXT, method="deepgeoloc", setting=QUICK | setting, labels=HOMES[::2])

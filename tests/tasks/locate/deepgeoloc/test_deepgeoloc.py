"""DeepGeoloc through the public functions."""

import re

import numpy as np
import polars as pl
import pytest
from gensim.models import KeyedVectors
from small_world import accuracy, world

import isogloss
from isogloss import IsoglossError, IsoglossWarning
from isogloss.model_folder import ModelFolder
from isogloss.synthetic import TOWNS
from isogloss.tasks.locate.deepgeoloc import embedding_training
from isogloss.text.tokens import hash_words

POSTS = world()
HOMES = POSTS.select("author", region="true_region").unique("author", maintain_order=True)
TEXT = POSTS.select("id", "author", "text")
QUICK = {"senses": "off", "width": 8, "dimensions": 16, "epochs": 2, "batch_size": 32}
QUICK |= {"learning_rate": 0.02, "mixed_precision": False}


def locate(posts=TEXT, method="deepgeoloc", setting=(), labels=HOMES[::2], **options):
    setting = {k: v for k, v in (QUICK | dict(setting)).items() if v is not None}
    return isogloss.locate(
        posts, method=method, setting=setting, labels=labels, min_confidence=0, **options
    )


def test_defaults_learn_a_small_collection_and_say_that_senses_are_off():
    with pytest.warns(IsoglossWarning, match="sense stage is off"):
        answers = isogloss.locate(TEXT, method="deepgeoloc", labels=HOMES[::2], min_confidence=0)
    assert accuracy(answers, HOMES[1::2]) > 0.8
    unlabelled = answers.join(HOMES[1::2], on="author")["evidence"]
    first = unlabelled.str.extract(r"^text: (\w+) \(\d+%\)").drop_nulls()
    assert len(first) > 150
    slang = [word.lower().lstrip("#") for town in TOWNS[:4] for word in town.slang.split()]
    assert first.is_in(slang).mean() > 0.6  # a quarter of all words are slang


@pytest.mark.parametrize(
    "setting",
    [
        {
            "embedding": "word2vec",
            "context": "cbow",
            "mimick": "off",
            "authors": "joined",
            "max_words": 6,
        },
        {"embedding": "char2vec", "mimick": "off", "character_width": 8},
        {"attention": "off", "width": None, "tfidf": "on", "mimick": "off", "epochs": 4},
    ],
)
def test_each_variant_learns_and_reopens(setting, tmp_path):
    setting = {k: v for k, v in (QUICK | setting).items() if v is not None}
    isogloss.train(
        "locate", TEXT, output=tmp_path, method="deepgeoloc", setting=setting, labels=HOMES[::2]
    )
    answers = isogloss.locate(TEXT, model=tmp_path, min_confidence=0)
    assert accuracy(answers, HOMES[1::2]) > 0.7


def test_posts_are_located_alone_and_the_same_every_time():
    silent = pl.DataFrame({"id": ["x"], "author": ["quiet"], "text": ["!!! @someone"]})
    answers = locate(pl.concat([TEXT, silent]), unit="post")
    assert accuracy(answers, HOMES[1::2]) > 0.6
    assert answers["confidence"][-1] is None or answers["confidence"][-1] < 0.35
    assert answers.equals(locate(pl.concat([TEXT, silent]), unit="post"))


def test_held_out_authors_are_scored_without_their_labels(tmp_path):
    shuffled = HOMES.with_columns(pl.col("region").shuffle(0))
    own = pl.col("text") + " name" + pl.col("author").str.replace("_", "")
    summary = isogloss.train(
        "locate",
        TEXT.with_columns(own),
        output=tmp_path,
        method="deepgeoloc",
        setting=QUICK,
        labels=shuffled,
    )
    assert summary["held_out"]["by_source"]["all"]["region_accuracy"] < 0.4


def test_a_saved_model_holds_nothing_of_under_ten_authors(tmp_path, sense_folder):
    secret = pl.when(pl.col("author").is_in(HOMES["author"][:9].implode())).then(pl.lit(" жжqzqж"))
    posts = TEXT.with_columns(pl.concat_str("text", secret, ignore_nulls=True))
    setting = QUICK | {
        "senses": sense_folder,
        "export": tmp_path / "vectors.txt",
        "buckets": 500_000,
    }
    model = tmp_path / "model"
    isogloss.train(
        "locate", posts, output=model, method="deepgeoloc", setting=setting, labels=HOMES[::2]
    )
    saved = ModelFolder.load(model, "locate")
    rare, common = hash_words(["жжqzqж", "w1x"])
    assert common in saved.arrays["words.hashes"]
    assert rare not in saved.arrays["words.hashes"]
    assert ord("ж") not in saved.arrays["words.alphabet"]
    subwords = embedding_training.Subwords(**saved.settings["stages"]["words"]["subwords"])
    kept = subwords.count(["жжqzqж", "w1x"])[:, saved.arrays["words.grams"]].sum(axis=1)
    assert kept.tolist() == [0, 6]
    assert not re.search(
        r"s0_\d|" + re.escape(str(sense_folder)), (model / "model.json").read_text()
    )
    exported = KeyedVectors.load_word2vec_format(tmp_path / "vectors.txt")
    assert "w1x" in exported and "жжqzqж" not in exported

    fresh = world(1)
    homes = fresh.select("author", region="true_region").unique("author")
    answers = isogloss.locate(fresh.select("author", "text"), model=model, min_confidence=0)
    assert accuracy(answers, homes) > 0.75
    loaded = locate(setting={"embedding": tmp_path / "vectors.txt", "dimensions": None})
    assert accuracy(loaded, HOMES[1::2]) > 0.75


def test_the_first_bilstm_beats_the_most_frequent_sense_after_learning_regions(sense_folder):
    posts = POSTS.select("author", "lat", "lon", text=pl.col("text") + " river money bank")
    setting = QUICK | {"senses": sense_folder, "sense_epochs": 30}
    evaluation = isogloss.evaluate("locate", posts, method="deepgeoloc", setting=setting)
    figures = dict(evaluation.metrics.filter(method="deepgeoloc").select("metric", "value").rows())
    assert figures["most_frequent_sense_accuracy"] == pytest.approx(0.7, abs=0.12)
    assert figures["sense_accuracy"] > 0.95
    assert figures["region_accuracy"] > 0.7


def test_a_checkpoint_folder_spares_finished_stages(tmp_path, monkeypatch):
    first = locate(setting={"checkpoint": tmp_path})
    monkeypatch.setattr(embedding_training, "learn_vectors", None)
    monkeypatch.setattr(embedding_training.Mimick, "imitate", None)
    assert first.equals(locate(setting={"checkpoint": tmp_path}))
    with pytest.raises(TypeError, match="not callable"):
        locate(setting={"checkpoint": tmp_path, "window": 2})


def test_it_joins_the_fused_locator_and_is_saved_with_it(tmp_path):
    # Only the order of two words tells the region, and the fused locator reads no order.
    order = pl.col("true_region").rank("dense") % 2 == 0
    posts = POSTS.filter(pl.col("true_region").rank("dense") <= 2).select(
        "author", text=pl.when(order).then(pl.lit("tick tock")).otherwise(pl.lit("tock tick"))
    )
    labels = HOMES[::2].join(posts, on="author", how="semi")
    setting = QUICK | {"epochs": 8}
    isogloss.train(
        "locate", posts, output=tmp_path, method="fused-deepgeoloc", setting=setting, labels=labels
    )
    answers = isogloss.locate(posts, model=tmp_path, min_confidence=0)
    assert accuracy(answers, HOMES[1::2]) > 0.95
    assert answers["evidence"].str.starts_with("text").all()
    assert accuracy(isogloss.locate(posts, labels=labels, min_confidence=0), HOMES[1::2]) < 0.7


def test_the_fused_ranker_never_sees_a_network_score_its_own_labels():
    shuffled = HOMES.with_columns(pl.col("region").shuffle(0))
    own = pl.col("text") + " name" + pl.col("author").str.replace("_", "")
    setting = {"min_authors": 1, "epochs": 6, "mimick": "off"}
    answers = locate(TEXT.with_columns(own), "fused-deepgeoloc", setting, shuffled[::2])
    assert answers.join(HOMES[1::2], on="author")["confidence"].mean() < 0.4


def test_the_paper_preset_sets_what_the_user_does_not(tmp_path):
    setting = {"senses": "off", "width": 4, "buckets": 1000, "steps": 10}
    isogloss.train(
        "locate",
        TEXT,
        output=tmp_path,
        method="deepgeoloc",
        preset="paper",
        setting=setting,
        labels=HOMES,
    )
    saved = ModelFolder.load(tmp_path, "locate")
    assert saved.arrays["words.table"].shape[1] == 300
    assert saved.arrays["network.tuning.changes"].size == 0
    recurrent = saved.arrays["network.layers.second.forwards.cells.weight_ih_l0"]
    assert recurrent.shape == (16, 300)
    assert np.abs(recurrent).mean() == pytest.approx(0.5, abs=0.05)
    with pytest.raises(IsoglossError, match="--preset paper: is for deepgeoloc, not fused"):
        isogloss.evaluate("locate", POSTS, preset="paper")


def test_analyze_takes_it():
    posts = POSTS.select("author", "text", created_at=pl.lit("2021-03-01T10:00:00Z"))
    analysis = isogloss.analyze(posts, method="deepgeoloc", setting=QUICK, labels=HOMES[::2])
    totals = analysis.estimates.filter(
        pl.col("region").is_in(HOMES["region"].implode()), period="all", topic="all"
    )
    assert totals["authors"].to_list() == pytest.approx([100] * 4, abs=20)


def test_too_few_labels_are_refused():
    with pytest.raises(IsoglossError, match="only 3 labelled authors"):
        locate(labels=HOMES[:3])

"""Each of the paper's methods, through the public functions."""

import numpy as np
import polars as pl
import pytest
from small_world import METHODS, accuracy, quick, world

import isogloss
from isogloss import IsoglossError, IsoglossWarning
from isogloss.model_folder import ModelFolder
from isogloss.tasks.locate.methods import method_class

POSTS = world()
HOMES = POSTS.select("author", region="true_region").unique("author", maintain_order=True)
TEXT = POSTS.select("id", "author", "text")


def locate(method, posts=TEXT, labels=HOMES[::2], **options):
    setting = quick(method) | options.pop("setting", {})
    return isogloss.locate(
        posts, method=method, setting=setting, labels=labels, min_confidence=0, **options
    )


@pytest.mark.parametrize("method", METHODS)
def test_it_learns_from_labels_that_name_only_regions(method):
    answers = locate(method)
    assert accuracy(answers, HOMES[1::2]) > 0.75
    assert answers["confidence"].is_between(0, 1).all()
    assert answers.equals(locate(method))


@pytest.mark.parametrize(
    ("method", "setting"),
    [
        ("gcn", {"depth": 1}),
        ("gcn", {"depth": 4, "gates": "off"}),
        ("mlp", {"cells": "kd"}),
        ("mlp", {"cells": "kmeans"}),
    ],
)
def test_it_learns_from_geotags(method, setting):
    tagged = pl.when(pl.col("author").is_in(HOMES["author"][::2].implode())).then(
        pl.col("lat", "lon")
    )
    answers = locate(method, POSTS.select("author", "text", tagged), None, setting=setting)
    assert accuracy(answers, HOMES[1::2]) > 0.75


@pytest.mark.parametrize("method", METHODS)
def test_a_post_is_located_from_itself_alone(method):
    unlabelled = pl.col("author").is_in(HOMES["author"][1::2].implode())
    fewer = TEXT.filter(~unlabelled | pl.col("author").is_first_distinct())
    among_all, alone = (locate(method, posts, unit="post") for posts in (TEXT, fewer))
    both = alone.filter(unlabelled).join(among_all, on="id")
    assert (both["confidence"] - both["confidence_right"]).abs().mean() < 0.01
    assert accuracy(among_all, HOMES[1::2]) > 0.35  # chance is 0.25


@pytest.mark.parametrize("method", METHODS)
def test_checked_rows_are_scored_without_their_labels(method, problem_of):
    shuffled = HOMES.with_columns(pl.col("region").shuffle(0))
    setting = quick(method)
    problem = problem_of(TEXT, shuffled.to_dict())
    locator = method_class(method)(**setting).fit(problem)
    (chances,) = locator.apply(locator.checked, lambda beliefs: beliefs.chances, blind=True)
    assert chances.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert (chances * problem.homes[locator.checked].toarray()).sum(axis=1).mean() < 0.33


@pytest.mark.parametrize("method", ["gcn", "featconcat", "propagation"])
def test_people_without_posts_teach_through_mentions(method):
    friends = HOMES[::2]
    silent = TEXT.join(friends, on="author", how="anti")
    assert accuracy(locate(method, silent, friends), HOMES[1::2]) > 0.6


def test_without_mentions_networks_use_the_text_and_propagation_abstains():
    unlinked = TEXT.with_columns(pl.col("text").str.replace_all(r"@\w+", ""))
    with pytest.warns(IsoglossWarning, match="No mentions"):
        answers = isogloss.locate(unlinked, method="propagation", labels=HOMES[::2])
    assert answers.join(HOMES[1::2], on="author", how="semi")["country"].is_null().all()
    assert accuracy(locate("gcn", unlinked), HOMES[1::2]) > 0.75
    with pytest.warns(IsoglossWarning, match="text alone"):
        assert accuracy(locate("dcca", unlinked), HOMES[1::2]) > 0.75


@pytest.mark.parametrize("method", ["gcn", "propagation"])
def test_one_region_and_no_labels(method):
    texans = HOMES.filter(region="US-TX")
    assert locate(method, labels=texans)["region"].unique().to_list() == ["US-TX"]
    with pytest.raises(IsoglossError, match="--labels"):
        locate(method, labels=None)


def test_an_author_labelled_by_their_profile_keeps_it():
    stranger = {"id": "x", "author": "new", "text": "zorpa", "profile_location": "Denver, CO"}
    posts = pl.concat([TEXT, pl.DataFrame([stranger])], how="diagonal")
    assert locate("mlp", posts).row(-1, named=True)["region"] == "US-CO"


def test_evidence_names_the_words_that_decided():
    answers = locate("gcn").join(HOMES[1::2].filter(region="US-TX"), on="author", how="semi")
    assert answers["evidence"].str.contains("text: .*(brindo|yaffle|wozzit)").mean() > 0.7


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("gcn", {"setting": {"depth": 0}}, "depth=0: out of range"),
        ("gcn", {"setting": {"dropout": 1}}, "less than 1"),
        ("gcn", {"setting": {"learning_rate": "nan"}}, "not understood"),
        ("mlp", {"setting": {"cells": "hex"}}, "kd, kmeans"),
        ("mlp", {"setting": {"depth": 2}}, "depth: not known"),
        ("dcca", {"signals": "text"}, "needs text and graph"),
        ("propagation", {"signals": "text"}, "needs graph"),
    ],
)
def test_bad_choices_are_named(method, options, message):
    with pytest.raises(IsoglossError, match=message):
        locate(method, **options)


@pytest.mark.parametrize("method", ["gcn", "mlp"])
def test_a_saved_model_places_new_authors_and_holds_no_rare_word(method, tmp_path):
    few = pl.col("author").is_in(HOMES["author"][:9].implode())
    marked = TEXT.with_columns(text=pl.when(few).then(pl.col("text") + " secret").otherwise("text"))
    for name, posts in (("plain", TEXT), ("marked", marked)):
        setting = quick(method) | {"min_authors": 1}
        isogloss.train(
            "locate", posts, output=tmp_path / name, method=method, setting=setting, labels=HOMES
        )
    plain, with_secret = (ModelFolder.load(tmp_path / n, "locate") for n in ("plain", "marked"))
    assert np.array_equal(plain.arrays["columns"], with_secret.arrays["columns"])

    others = world(seed=1)
    answers = isogloss.locate(
        others.select("author", "text"), model=tmp_path / "plain", min_confidence=0
    )
    assert accuracy(answers, others.select("author", region="true_region").unique()) > 0.75


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"gcn", "mlp"}))
def test_methods_that_remember_authors_cannot_be_saved(method, tmp_path):
    with pytest.raises(IsoglossError, match="identify nobody"):
        isogloss.train("locate", TEXT, output=tmp_path, method=method, setting=quick(method))


def test_a_checkpoint_serves_only_the_run_that_wrote_it(tmp_path):
    kept = {"checkpoint": tmp_path}
    locate("gcn", setting=kept | {"epochs": 5})
    assert locate("gcn", setting=kept).equals(locate("gcn"))
    assert len(list(tmp_path.iterdir())) == 1
    locate("gcn", labels=HOMES[1::2], setting=kept | {"epochs": 1})
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.filterwarnings("ignore:The input has no dates")
def test_analyze_takes_a_network():
    run = isogloss.analyze(TEXT, method="gcn", setting=quick("gcn"), labels=HOMES[::2]).run
    assert run["locator"]["held_out"]["by_source"]["all"]["region_accuracy"] > 0.7


@pytest.mark.parametrize(
    ("method", "options"),
    [("featconcat", {"signals": "graph"}), ("gcn", {"setting": {"min_authors": 1000}})],
)
def test_a_network_with_no_words_still_answers(method, options):
    assert locate(method, **options)["region"].is_in(HOMES["region"].implode()).all()

"""No test author's label may reach a method, by any route."""

import polars as pl
import pytest
from small_world import METHODS, quick, world

import isogloss
from isogloss import IsoglossWarning
from isogloss.compare.locate.trial import Trial
from isogloss.compare.splits import Split
from isogloss.places.atlas import load_atlas
from isogloss.read import read_posts
from isogloss.synthetic import TOWNS
from isogloss.tasks.locate import Locating

POSTS = world()
PROFILE = pl.col("true_region").replace_strict({town.region: town.profile for town in TOWNS})


def shuffled():
    """Give homes at random, a third each by geotag, profile and column. Every author repeats a
    word of their own, and mentions a handle of their own."""
    homes = POSTS.unique("author", maintain_order=True).select(
        "author", "lat", "lon", "true_region"
    )
    homes = homes.with_columns(pl.col("author").shuffle(0), way=pl.int_range(pl.len()) % 3)
    way = pl.col("way")
    return (
        POSTS.select("author", "text")
        .join(homes, on="author", maintain_order="left")
        .select(
            "author",
            pl.when(way == 0).then(pl.col("lat", "lon")),
            profile_location=pl.when(way == 1).then(PROFILE),
            home=pl.when(way == 2).then("true_region"),
            text=pl.format("{} {}own @{}pet", "text", "author", "author"),
        )
    )


@pytest.mark.parametrize("unit", ["author", "post"])
@pytest.mark.parametrize("method", ["fused", *METHODS])
def test_shuffled_labels_do_no_better_than_the_commonest_region(method, unit):
    setting = quick(method)
    with read_posts(shuffled(), extra=["home"]) as collection:
        locating = Locating(load_atlas(), method=method, setting=setting)
        trial = Trial(collection.posts, locating, Split(), unit, None, "home")
        marked = trial.mark(trial.fit(locating).infer(trial.rows))
    assert set(marked["source"]) == {"geotag", "profile", "labels"}
    # Each region has a quarter of the homes, and 80 test authors leave a standard error of 0.05.
    assert marked["right"].mean() < 0.25 + 2.5 * 0.05


def fitted(posts, labels=None, share=None, **options):
    locating = Locating(load_atlas(), method="propagation", labels=labels, **options)
    with read_posts(posts) as collection:
        trial = Trial(collection.posts, locating, Split(), "author", locating.labels, None)
        return trial, trial.fit(locating, share).problem


def test_a_profile_beside_a_geotag_stays_only_as_evidence_that_was_asked_for():
    posts = POSTS.with_columns(profile_location=PROFILE)
    trial, problem = fitted(posts)
    assert problem.named[trial.rows].nnz
    assert problem.evidence.tags.join(trial.truth, on="row").is_empty()
    trial, problem = fitted(posts, signals="text,graph")
    assert problem.named[trial.rows].nnz == problem.homes[trial.rows].nnz == 0


def test_a_label_that_names_a_test_author_by_handle_is_hidden_too():
    posts = POSTS.with_columns(handle="author", author="id_" + pl.col("author"))
    trial, problem = fitted(posts, POSTS.select("author", region="true_region").unique())
    assert (problem.labelled_authors, problem.absent.height) == (320, 0)
    assert problem.homes[trial.rows].nnz == 0


def test_a_share_of_the_labels_is_all_that_is_left():
    _, problem = fitted(POSTS.with_columns(profile_location=PROFILE), share=0.1)
    assert problem.labelled_authors == 32


def test_labels_that_were_read_from_profiles_are_pointed_out():
    posts = POSTS.select("author", "text", "true_region", profile_location=PROFILE)
    with pytest.warns(IsoglossWarning, match="leave profile out of --signals"):
        isogloss.evaluate("locate", posts, method="propagation", label_column="true_region")

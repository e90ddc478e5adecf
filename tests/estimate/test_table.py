import numpy as np
import polars as pl
import pytest
from estimating import cell, table

from isogloss.estimate.measures import Measuring
from isogloss.estimate.table import NUMBERS


def test_probabilities_are_summed_with_their_error():
    found = cell(table([[0.75, 0.25]] * 100, range(100)), "A")
    assert found["authors"] == 75
    assert found["authors_high"] == pytest.approx(75 + 1.645 * (100 * 0.75 * 0.25) ** 0.5, abs=0.01)


def test_mood_is_the_mean_of_authors_means_on_scored_posts():
    authors, positive = [0] * 50 + list(range(1, 21)), [1.0] * 50 + [0.0] * 19 + [np.nan]
    found = cell(table([[1]] * 21, authors, positive=positive), "A")
    assert (found["posts"], found["authors"], found["positive"]) == (70, 21, 0.05)


def test_share_is_of_the_active_authors():
    estimates = table([[1]] * 40, [*range(40), *range(10)], topic=[0] * 40 + [1] * 10)
    assert cell(estimates, "A", "2020-W12", "1")["share"] == 0.25


def test_a_small_region_is_withheld_and_cannot_be_subtracted_out():
    homes = np.eye(4)[[0] * 50 + [1] * 30 + [2] * 12 + [3] * 3]
    estimates = table(homes, range(95))
    assert [cell(estimates, region)["authors"] for region in ["all", *"ABCD"]] == [
        95,
        50,
        30,
        None,
        None,
    ]
    withheld = estimates.filter(note="withheld").select(NUMBERS)
    assert withheld.null_count().row(0) == (withheld.height,) * len(NUMBERS)


def test_small_regions_cover_each_other():
    estimates = table(np.eye(4)[[0] * 50 + [1] * 12 + [2] * 6 + [3] * 5], range(73))
    assert [cell(estimates, region)["authors"] for region in "ABCD"] == [50, 12, None, None]


def test_two_lone_authors_do_not_cover_each_other():
    estimates = table(np.eye(4)[[0] * 50 + [1] * 12 + [2, 3]], range(64))
    assert [cell(estimates, region)["authors"] for region in "ABCD"] == [50, None, None, None]


def test_slivers_of_probability_withhold_nothing_else():
    assert cell(table([[0.97, 0.03]] * 100, range(100)), "A")["authors"] == 97


def test_a_stray_posts_mood_cannot_be_subtracted_out():
    estimates = table([[1]] * 31, range(31), positive=[0.9] * 30 + [0.0], day=[16] * 30 + [900])
    assert (cell(estimates, "A")["authors"], cell(estimates, "A")["positive"]) == (31, 0.9)


def test_an_empty_week_has_no_data():
    estimates = table([[1]] * 40, range(40), day=[2] * 20 + [16] * 20)
    empty = cell(estimates, "A", "2020-W11")
    assert (empty["note"], empty["authors"]) == ("no_data", None)


def test_intervals_hold_the_truth_nine_times_in_ten():
    random, held = np.random.default_rng(0), []
    for _ in range(40):
        homes, topics = np.eye(5)[np.arange(400) % 5], random.random(400) < 0.4
        estimates = table(homes, range(400), topics, random.beta(2, 3, 400))
        cells = estimates.filter(pl.col("region") != "all", period="all", topic="1")
        held.append(
            cells.select(
                (pl.col(f"{m}_low") < 0.4) & (pl.col(f"{m}_high") > 0.4)
                for m in ("share", "positive")
            )
        )
    assert all(0.84 <= rate <= 0.96 for rate in pl.concat(held).mean().row(0))


def test_a_diluted_difference_is_inside_its_interval():
    random = np.random.default_rng(0)
    chances = random.dirichlet([0.4] * 6, 6000)
    in_a = random.random(6000) < chances[:, 0]
    moods = np.where(in_a, 0.2, 0.6) + random.normal(0, 0.1, 6000)
    found = cell(table(chances, range(6000), positive=moods), "A")
    assert found["positive_low"] < 0.2 < 0.35 < found["positive"] < found["positive_high"] < 0.55


def test_shrinking_flattens_chance_and_keeps_a_real_difference():
    random = np.random.default_rng(0)
    homes = np.repeat(range(6), [500, 500, 500, 500, 500, 12])
    moods = np.where(homes == 0, 0.3, 0.5) + random.normal(0, 0.2, len(homes))
    moods[-12:] += 0.6 - moods[-12:].mean()
    plain, shrunk = (
        table(np.eye(6)[homes], range(len(homes)), positive=moods, measuring=Measuring(shrink))
        for shrink in (False, True)
    )
    assert cell(plain, "F")["positive"] == 0.6
    assert cell(shrunk, "F")["positive"] < 0.57
    assert cell(shrunk, "A")["positive"] == pytest.approx(cell(plain, "A")["positive"], abs=0.005)

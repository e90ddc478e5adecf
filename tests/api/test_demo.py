"""The analysis recovers what the demo planted."""

import json

import polars as pl
import pytest

from isogloss import synthetic as planted


@pytest.fixture(scope="module")
def estimates(demo_folder):
    return pl.read_csv(demo_folder / "estimates.csv", schema_overrides={"topic": pl.String})


@pytest.fixture(scope="module")
def topic_numbers(demo_folder):
    """Each planted topic's number among those found."""
    found = pl.read_csv(demo_folder / "topics.csv").select("topic", "words").rows()
    return {
        name: str(number)
        for name, words in planted.TOPICS.items()
        for number, listed in found
        if set(listed.split()[:10]) <= set(words.split())
    }


def test_it_is_labelled_as_synthetic(demo_folder):
    assert json.loads((demo_folder / "run.json").read_text())["synthetic"] is True
    assert "Synthetic data." in (demo_folder / "report.html").read_text(encoding="utf-8")


def test_regions(estimates, synthetic):
    truth = synthetic.group_by(region="true_region").agg(true=pl.col("author").n_unique())
    found = truth.join(estimates.filter(period="all", topic="all"), on="region")
    assert found.height == len(planted.TOWNS)
    assert (found["authors"] / found["true"] - 1).abs().max() < 0.06
    assert found["authors"].sum() > 0.99 * truth["true"].sum()


def test_topics(estimates, synthetic, topic_numbers):
    assert len(topic_numbers) == estimates["topic"].n_unique() - 1 == len(planted.TOPICS)
    for name, number in topic_numbers.items():
        posts = estimates.filter(region="all", period="all", topic=number)["posts"].item()
        assert posts == pytest.approx((synthetic["true_topic"] == name).sum(), rel=0.02)


def test_mood_drops_in_the_planted_region_and_week(estimates):
    weekly = estimates.filter(
        pl.col("period") != "all",
        pl.col("region").is_in([town.region for town in planted.TOWNS]),
        topic="all",
    )
    steps = weekly.with_columns(step=pl.col("positive").diff().over("region")).drop_nulls("step")
    worst, next_worst = steps.sort("step").head(2).to_dicts()
    assert (worst["region"], worst["period"]) == (planted.CRISIS_REGION, "2024-W16")
    assert worst["step"] < -0.1 < next_worst["step"]


def test_floods_surge_in_the_planted_region(estimates, topic_numbers):
    shares = estimates.filter(region=planted.CRISIS_REGION, topic=topic_numbers["floods"])
    before, after = (
        shares.filter(period=week).row(0, named=True) for week in ("2024-W15", "2024-W16")
    )
    assert before["share_high"] < 0.2 < 0.45 < after["share_low"]


def test_held_out_accuracy_is_reported(demo_folder):
    held_out = json.loads((demo_folder / "run.json").read_text())["locator"]["held_out"]
    assert set(held_out["by_source"]) == {"all", "geotag", "profile"}
    overall = held_out["by_source"]["all"]
    assert overall["commonest_region_share"] < 0.25 < 0.7 < overall["region_accuracy"] < 0.97
    assert overall["calibration_error"] < 0.05

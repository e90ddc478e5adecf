import numpy as np
import polars as pl
import pytest
from estimating import cell, table

from isogloss.estimate.measures import Measuring
from isogloss.estimate.user_sample import MoodErrors, TopicErrors


def topic_errors():
    """80% sensitivity and 95% specificity for topic 0."""
    given = np.repeat([0, -1, 0, -1], [800, 200, 50, 950])
    sample = pl.DataFrame({"topic": given, "true": np.repeat([0, -1], 1000), "weight": 1.0})
    return TopicErrors.measure(sample, 2)


def test_six_and_a_half_percent_is_two():
    topics = [0] * 650 + [1] * 9350
    measuring = Measuring(topic_errors=topic_errors())
    estimates = table([[1]] * 10_000, range(10_000), topics, measuring=measuring)
    found = cell(estimates, "A", topic="0")
    assert (found["share"], found["authors"], found["posts"]) == pytest.approx((0.02, 200, 200))
    assert found["share_low"] < 0.01 < 0.03 < found["share_high"] < 0.045
    assert cell(estimates, "A", topic="1")["share"] == 0.935


def test_an_author_of_many_posts_has_many_chances_of_a_false_alarm():
    random = np.random.default_rng(0)
    authors = np.repeat(np.arange(20_000), random.geometric(0.25, 20_000))
    true = random.random(len(authors)) < 0.03
    seen = random.random(len(authors)) < np.where(true, 0.8, 0.05)
    estimates = table(
        [[1]] * 20_000, authors, ~seen, measuring=Measuring(topic_errors=topic_errors())
    )
    share = len(set(authors[true])) / 20_000
    assert cell(estimates, "A", topic="0")["share"] == pytest.approx(share, abs=0.008)


def test_a_corrected_count_under_ten_is_withheld():
    measuring = Measuring(topic_errors=topic_errors())
    estimates = table([[1]] * 400, range(400), [0] * 26 + [1] * 374, measuring=measuring)
    assert cell(estimates, "A", topic="0")["note"] == "withheld"


def scored(random, size, shares):
    true = random.choice(3, size, p=shares)
    chances = np.array([random.dirichlet(1 + 2 * np.eye(3)[each]) for each in true])
    names = np.array(["positive", "negative", "neutral"])[true]
    return pl.DataFrame({"p_positive": chances[:, 0], "p_negative": chances[:, 1], "true": names})


@pytest.mark.parametrize("shares", [[0.1, 0.6, 0.3], [0.2, 0.8, 0]])
def test_scores_are_made_unbiased(shares):
    random = np.random.default_rng(0)
    classes = np.sign(shares) / np.sign(shares).sum()
    errors = MoodErrors.measure(scored(random, 6000, classes).with_columns(weight=1.0))
    posts = scored(random, 6000, shares)
    assert posts["p_positive"].mean() > shares[0] + 0.07
    assert posts.select(errors.unbiased()).mean().row(0) == pytest.approx(shares[:2], abs=0.025)


def test_scores_that_say_nothing_are_not_used():
    posts = scored(np.random.default_rng(0), 3000, [1 / 3] * 3)
    assert MoodErrors.measure(posts.with_columns(pl.col("true").shuffle(0), weight=1.0)) is None


@pytest.mark.parametrize("posts_each", [4, 150])
def test_authors_who_all_post_often_keep_their_shares(posts_each):
    random = np.random.default_rng(0)
    authors = np.repeat(np.arange(600), posts_each)
    true = random.random(len(authors)) < 0.1
    seen = random.random(len(authors)) < np.where(true, 0.8, 0.05)
    estimates = table([[1]] * 600, authors, ~seen, measuring=Measuring(topic_errors=topic_errors()))
    shares = [cell(estimates, "A", topic=topic)["share"] for topic in ("all", "0", "1")]
    assert shares == pytest.approx([1, len(set(authors[true])) / 600, 1], abs=0.05)


def test_shrinking_leaves_corrected_counts_alone():
    topics = np.random.default_rng(0).random(600) < 0.6
    homes = np.eye(4)[np.arange(600) % 4]
    plain, shrunk = (
        table(homes, range(600), topics, measuring=Measuring(shrink, None, topic_errors()))
        for shrink in (False, True)
    )
    assert shrunk["authors"].equals(plain["authors"])
    assert not shrunk["share"].equals(plain["share"])

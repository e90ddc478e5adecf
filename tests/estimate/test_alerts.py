from datetime import date

import numpy as np
import polars as pl
import pytest

from isogloss.estimate.alerts import ALERTS_SCHEMA, find_alerts
from isogloss.estimate.alerts.levels import measure_levels
from isogloss.estimate.calendar import Calendar
from isogloss.estimate.crowd import Crowd
from isogloss.estimate.table import estimate
from isogloss.stats.metrics import false_discovery_rates
from isogloss.stats.sparse import from_entries
from isogloss.tasks.locate.whereabouts import Whereabouts

REGIONS, TOPICS, DAYS = [f"US-{letter}" for letter in "ABCDEF"], 3, 70
MONDAY = date(2024, 1, 1)  # of week 1


class World:
    """By day and region: how many authors post, how many are glad, and how many choose topic 0."""

    def __init__(self, seed=0):
        self.random = np.random.default_rng(seed)
        self.rate, self.glad, self.first = (np.full((DAYS, 6), x) for x in (40.0, 0.6, 0.2))
        self.blur = np.eye(6)  # from true regions to the locator's probabilities

    def tally(self):
        cells = np.repeat(np.arange(DAYS * 6), self.random.poisson(self.rate).ravel())
        day, self.home = np.divmod(cells, 6)
        glad, first = (
            self.random.random(len(day)) < x[day, self.home] for x in (self.glad, self.first)
        )
        return pl.select(
            author=pl.int_range(len(day), dtype=pl.UInt32),
            day=MONDAY + pl.duration(days=pl.Series(day)),
            topic=pl.Series(~first * self.random.integers(1, TOPICS, len(day)), dtype=pl.Int32),
            positive=pl.Series(glad * 900_000),
            negative=pl.Series(~glad * 900_000),
            posts=1,
            scored=1,
        )

    def alerts(self, period="week", tally=None):
        tally = self.tally() if tally is None else tally
        chances = self.blur[self.home]
        matrix = from_entries(*chances.nonzero(), chances[chances > 0], chances.shape)
        crowd = Crowd.of(tally, Whereabouts(pl.Series(REGIONS), matrix))
        calendar = Calendar.of(tally.group_by("day").agg(pl.sum("posts")), period)
        self.estimates = estimate(crowd, calendar, TOPICS)
        return find_alerts(crowd, calendar, self.estimates)


def cells(alerts):
    return alerts.select("region", "period", "topic", "kind").rows()


def regional(alerts):
    return cells(alerts.remove(region="all"))


def test_a_lasting_drop_is_listed_once_with_published_numbers():
    world = World()
    world.glad[42:, 2] = 0.3
    alerts = world.alerts().remove(region="all")
    assert cells(alerts) == [("US-C", "2024-W07", "all", "mood_drop")]
    own = world.estimates.filter(pl.col("period") != "all", region="US-C", topic="all")
    mood = own["positive"] - own["negative"]
    assert alerts.row(0)[4:] == pytest.approx((mood[6], mood[:6].median(), 0.001))


def test_surges_in_a_topic_and_twice_in_volume():
    world = World()
    world.rate[28:35, 0] *= 2.5
    world.rate[49:56, 0] *= 2.5
    world.first[56:63, 4] = 0.55
    assert regional(world.alerts()) == [
        ("US-A", "2024-W05", "all", "volume_surge"),
        ("US-A", "2024-W08", "all", "volume_surge"),
        ("US-E", "2024-W09", "0", "topic_surge"),
    ]


def test_a_surge_everywhere_is_one_alert():
    world = World()
    world.rate[49:56] *= [2.2, 2.6, 3, 3, 3.4, 4]
    assert cells(world.alerts()) == [("all", "2024-W08", "all", "volume_surge")]


def test_a_region_that_holds_steady_or_only_resembles_another_is_not_flagged():
    world = World()
    world.rate[49:, 1:] /= 3
    assert cells(world.alerts()) == []
    world = World()
    world.rate *= 8
    world.glad[42:, 0] = 0.05
    world.blur[:2, :2] = [[0.75, 0.25], [0.25, 0.75]]
    assert regional(world.alerts()) == [("US-A", "2024-W07", "all", "mood_drop")]


def test_one_busy_account_is_one_author():
    world = World()
    tally = world.tally()
    loud = tally.filter(pl.col("day") == date(2024, 2, 20)).head(1)
    loud = loud.with_columns(topic=0, positive=0, negative=9000 * 10**6, posts=9000, scored=9000)
    tally = pl.concat([tally.join(loud, on="author", how="anti"), loud.cast(tally.schema)])
    assert cells(world.alerts(tally=tally)) == []


def test_a_late_start_an_outage_and_the_weeks_after_are_no_surges():
    world = World()
    world.rate[:5] = world.rate[29:33] = world.rate[42:49] = 0
    assert cells(world.alerts()) == []
    assert {"partial", "outage", "no_data"} <= set(world.estimates["note"])


def test_days_are_judged_beside_their_weekday():
    world = World()
    world.rate[np.arange(DAYS) % 7 < 5] *= 3
    world.glad[4::7, 1] = 0.25  # every Friday, in one region
    world.rate[54] *= 3  # a Saturday as busy as a weekday
    assert cells(world.alerts("day")) == [("all", "2024-02-24", "all", "volume_surge")]


def test_ordinary_unsteadiness_seldom_raises_an_alert():
    raised = 0
    for seed in range(10):
        world = World(seed)
        for table, spread in ((world.rate, 0.2), (world.glad, 0.1), (world.first, 0.2)):
            weekly = world.random.normal(0, spread, (10, 6)) + world.random.normal(
                0, spread, (10, 1)
            )
            table *= np.exp(weekly).repeat(7, axis=0)
        raised += world.alerts().height > 0
    assert raised <= 1


def test_a_withheld_cell_is_neither_flagged_nor_quoted():
    world = World()
    world.first[:] = 0.003
    world.first[56:, 3] = 0.4
    alerts = world.alerts()
    # The region's own cell would give away the few authors elsewhere.
    assert (
        world.estimates.filter(region="US-D", period="2024-W09", topic="0")["note"][0] == "withheld"
    )
    assert cells(alerts) == [("all", "2024-W09", "0", "topic_surge")]
    assert alerts["expected"].item() is None


def test_too_few_periods_or_no_mood_or_topic():
    world = World()
    assert world.alerts("month").schema == ALERTS_SCHEMA
    world.rate[63:] *= 3
    bare = world.tally().with_columns(pl.col("positive", "negative", "scored") * 0)
    alerts = world.alerts(tally=bare.with_columns(topic=pl.lit(None, pl.Int32)))
    assert cells(alerts) == [("all", "2024-W10", "all", "volume_surge")]


def test_false_discovery_rates_by_hand():
    q = false_discovery_rates(np.array([0.04, 0.01, 0.5, 0.03]))
    assert q == pytest.approx([0.16 / 3, 0.04, 0.5, 0.16 / 3])


def test_corrected_moods_that_vary_more_than_coin_tosses_have_their_own_error():
    net = np.tile([3_000_000, -3_000_000], 200)
    tally = pl.DataFrame({"author": range(400), "positive": net}).with_columns(
        period=0, posts=1, scored=1, negative=0
    )
    everyone = from_entries(np.arange(400), np.zeros(400, int), 1, (400, 1))
    crowd = Crowd.of(tally, Whereabouts(pl.Series(["all"]), everyone))
    variance = measure_levels(crowd, 1, 0)["mood_drop"].variance.item()
    assert variance == pytest.approx(1.5**2 / 400, rel=0.03)

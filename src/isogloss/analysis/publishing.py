"""From what is known of each author to the aggregates that may be published."""

import polars as pl

from isogloss.analysis.plan import Plan
from isogloss.analysis.record import run_record, with_tables
from isogloss.analysis.survey import Survey
from isogloss.estimate.alerts import find_alerts
from isogloss.estimate.calendar import Calendar
from isogloss.estimate.capitals import estimate_capitals
from isogloss.estimate.dialects import estimate_dialects
from isogloss.estimate.outside import compare_outside
from isogloss.estimate.region_words import region_words
from isogloss.estimate.results import Results
from isogloss.estimate.rows import WITHHELD
from isogloss.estimate.table import ALL, NUMBERS, estimate, per_resident
from isogloss.parallel import together
from isogloss.read import Account
from isogloss.stats.totals import Keyed
from isogloss.tasks.topics.topics import WORDS_SCHEMA

_CHARTED_PERIODS = 3  # with fewer, the report charts the whole collection by day


def publish(account: Account, found: Survey, plan: Plan) -> Results:
    crowd, topics, hours = found.crowd, found.topics, found.hours
    atlas, measuring = plan.locating.atlas, found.measuring
    by_day = crowd.total(lambda part: Keyed.of(part.tally.select("day", "posts"), "posts")).table
    calendar = Calendar.of(by_day, plan.period, hours)
    words = topics.words() if topics else WORDS_SCHEMA.to_frame()
    estimates = estimate(crowd, calendar, words.height, measuring)

    overall = estimates.filter(region=ALL, period=ALL).select(
        pl.col("topic").cast(pl.Int32, strict=False), *NUMBERS
    )
    published = [*estimates.filter(period=ALL, topic=ALL).drop_nulls("authors")["region"]]
    choice = topics.model.choice if topics else None
    sample = found.sample(published)
    words_by_region, alerts = together(
        lambda: region_words(sample, crowd.regions, atlas, choice),
        lambda: find_alerts(crowd, calendar, estimates),
    )
    tables = {"alerts": alerts, "region_words": words_by_region}
    if topics:
        days = calendar.days.select(
            "day", period=pl.lit(calendar.periods["period"]).gather("number")
        )
        tables["topic_words"] = topics.weighted_words()
        tables["topic_history"] = topics.words_by_period(days, account.timezone)
    if (dialects := estimate_dialects(crowd, published)) is not None:
        tables["dialects"] = dialects
    if plan.outside is not None:
        compared = compare_outside(plan.outside, calendar, estimates)
        tables["outside"], tables["correlations"] = compared
    if plan.capitals:
        tables["capitals"] = estimate_capitals(crowd, calendar, estimates, atlas, measuring)
    is_short = calendar.periods.height < min(_CHARTED_PERIODS, calendar.days.height)
    hides_a_topic = overall.drop_nulls(["topic", "posts"]).height < words.height
    run = run_record(account, found, plan, calendar, published, hides_a_topic=hides_a_topic)
    return Results(
        per_resident(estimates, atlas) if plan.per_resident else estimates,
        words.join(overall, on="topic", how="left", maintain_order="left"),
        calendar,
        _daily(found, Calendar.of(by_day, "day", hours)) if is_short else None,
        with_tables(run, tables),
        **tables,
    )


def _daily(found: Survey, calendar: Calendar) -> pl.DataFrame | None:
    days = estimate(found.crowd.unplaced(), calendar, 0, found.measuring)
    daily = days.filter(pl.col("period") != ALL, region=ALL)
    # A withheld day could be worked out from its period and the other days.
    return None if WITHHELD in daily["note"] else daily

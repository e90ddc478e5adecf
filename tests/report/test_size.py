"""The page stays under 10 MB, and says what it left out."""

from datetime import date

import numpy as np
import polars as pl

from isogloss.estimate.calendar import Calendar
from isogloss.places.atlas import load_atlas
from isogloss.report import render_report
from isogloss.report.room import Room


def test_room_counts_bytes_as_the_page_will_hold_them():
    room = Room(60)
    # With its quotes and a comma, "<" takes 9 bytes and "ب" 5.
    assert room.take(["<", "ب", "<", "<"], 0.5, "the first {} only") == ["<", "ب", "<"]
    assert (room.left, room.omissions) == (37, ["the first 3 only"])


def test_hundreds_of_regions_days_and_topics(made_up, visit):
    atlas, random = load_atlas(), np.random.default_rng(0)
    regions = atlas.regions.sort("population", descending=True)["region"][:300].to_list()
    days = pl.date_range(date(2024, 1, 1), date(2024, 10, 26), eager=True)
    calendar = Calendar.of(pl.DataFrame({"day": days, "posts": 5}), "day")
    cells = (
        pl.DataFrame({"region": ["all", *regions]})
        .with_row_index("rank")
        .join(pl.DataFrame({"period": ["all", *calendar.periods["period"]]}), how="cross")
        .join(pl.DataFrame({"topic": ["all", "199", *map(str, range(199))]})[:3], how="cross")
    )
    each_topic = pl.DataFrame({"topic": map(str, range(1, 199))})
    coarse = cells.filter((pl.col("region") == "all") | (pl.col("period") == "all"), topic="0")
    cells = pl.concat([cells, coarse.drop("topic").join(each_topic, how="cross")])
    rates = [
        name + end for name in ("share", "positive", "negative") for end in ("", "_low", "_high")
    ]
    estimates = cells.with_columns(
        **dict.fromkeys(["authors", "authors_low", "authors_high"], 9999.25 - pl.col("rank")),
        **{name: random.random(cells.height).round(5) for name in rates},
        note=pl.lit(None, pl.String),
    )
    words = " ".join(["<كلمة>" * 10] * 12)
    topics = pl.DataFrame({"topic": range(200), "words": words})
    history = topics.join(calendar.periods[:50], how="cross").with_columns(
        entered="words", left="words"
    )
    run = {"settings": {"period": "day"}}
    results = made_up(
        estimates=estimates, topics=topics, calendar=calendar, topic_history=history, run=run
    )
    text = render_report(results, atlas)
    assert 8_000_000 < len(text.encode()) < 10_000_000

    page = visit(text)
    assert "figures over time for the" in page.inner_text("#omissions")
    page.select_option("#region", "300")
    assert "in estimates.csv only" in page.inner_text("#volume")
    assert "9,699" in page.inner_text("#ranking .chosen")

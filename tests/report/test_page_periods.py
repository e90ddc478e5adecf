"""The report of a very long or very short collection, in a real browser."""

from dataclasses import replace

import polars as pl
import pytest

import isogloss
from isogloss.synthetic import POST_COLUMNS, generate


def test_a_long_thin_tail_of_periods_is_charted_on_request(visit, made_up):
    results = made_up()
    starts = pl.date_range(pl.date(2023, 8, 7), pl.date(2024, 2, 26), "1w", eager=True)
    early = pl.DataFrame({"period": starts.dt.to_string("%G-W%V"), "start": starts})
    periods = pl.concat([early, results.calendar.periods], how="diagonal")
    page = visit(replace(results, calendar=replace(results.calendar, periods=periods)))
    assert page.locator("#volume-heat rect", has_text="Texas").count() == 7
    page.click("text=Show all 35 weeks")
    assert page.locator("#volume-heat rect", has_text="Texas").count() == 35


@pytest.mark.filterwarnings("ignore::isogloss.IsoglossWarning")
def test_a_short_collection_is_charted_by_day(visit):
    page = visit(isogloss.analyze(generate(600).select(POST_COLUMNS), until="2024-03-07").report)
    assert page.locator("#volume .points > *").count() == 4


@pytest.mark.filterwarnings("ignore::isogloss.IsoglossWarning")
@pytest.mark.parametrize("columns", [POST_COLUMNS, ["text"]])
def test_a_tiny_collection_says_why_it_has_no_map(visit, columns):
    page = visit(isogloss.analyze(generate(8).select(columns).head(9)).report)
    assert "No region has enough located" in page.inner_text("#map")

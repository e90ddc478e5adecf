from datetime import date, timedelta

import polars as pl

from isogloss.estimate.calendar import Calendar

MONDAY = date(2020, 3, 16)


def calendar(posts_by_offset, period="week"):
    days = [MONDAY + timedelta(offset) for offset in posts_by_offset]
    return Calendar.of(pl.DataFrame({"day": days, "posts": list(posts_by_offset.values())}), period)


def test_partial_empty_and_interrupted_weeks_are_marked():
    posts = dict.fromkeys([*range(2, 28), *range(35, 56)], 100) | {16: 1}
    notes = dict(calendar(posts).periods.select("period", "note").rows())
    assert {week: note for week, note in notes.items() if note} == {
        "2020-W12": "partial",
        "2020-W14": "outage",
        "2020-W16": "no_data",
    }


def test_quiet_days_before_a_surge_are_no_outage():
    posts = dict.fromkeys(range(21), 25) | dict.fromkeys(range(21, 42), 2000)
    assert calendar(posts).periods["note"].null_count() == 6


def test_stray_dates_do_not_stretch_the_span():
    found = calendar({-18000: 1, -900: 2, **dict.fromkeys(range(14), 10), 4000: 1})
    assert found.periods["period"].to_list() == ["2020-W12", "2020-W13"]
    assert found.stray_posts == 4


def test_a_second_wave_is_not_stray():
    found = calendar({0: 100, 1: 100, 200: 30}, "month")
    assert (found.periods["period"][-1], found.stray_posts) == ("2020-10", 0)


def test_epiweeks_start_on_sunday_and_belong_to_the_year_of_their_wednesday():
    found = calendar(dict.fromkeys(range(-1, 300), 10), "epiweek").periods
    starts = dict(found.select("period", "start").rows())
    assert starts["2020-EW12"] == date(2020, 3, 15)
    assert starts["2020-EW53"] == date(2020, 12, 27)
    assert starts["2021-EW01"] == date(2021, 1, 3)
    assert found["note"].to_list()[:-1] == [None] * (found.height - 1)
    # In 2015, 1 January was a Thursday: ISO's first week, but not the epidemiologists'.
    new_year = calendar({(date(2015, 1, 1) - MONDAY).days: 10}, "epiweek")
    assert new_year.periods["period"].to_list() == ["2014-EW53"]

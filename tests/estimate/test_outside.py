from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from isogloss import IsoglossError, IsoglossWarning
from isogloss.estimate.calendar import Calendar
from isogloss.estimate.outside import compare_outside, lags, read_outside
from isogloss.places.atlas import load_atlas

MONDAY, WEEKS = date(2024, 1, 1), 20
DAYS = pl.date_range(MONDAY, MONDAY + timedelta(7 * WEEKS - 1), eager=True)
CALENDAR = Calendar.of(pl.DataFrame({"day": DAYS, "posts": 100}), "week")
VOLUME = np.random.default_rng(0).uniform(100, 900, WEEKS)


def read(tmp_path, text, **options):
    (tmp_path / "cases.csv").write_text(text, encoding="utf-8")
    return read_outside(tmp_path / "cases.csv", load_atlas(), **options)


def compare(table, sizes=(("US-GA", 1),)):
    cells = pl.DataFrame(
        {"period": ["all", *CALENDAR.periods["period"]], "authors": [VOLUME.sum(), *VOLUME]}
    ).with_columns(topic=pl.lit("all"), positive=0.4, negative=0.2)
    estimates = pl.concat(
        cells.with_columns(pl.col("authors") * size, region=pl.lit(region))
        for region, size in (("all", 1), *sizes)
    )
    return compare_outside(read_outside(table, load_atlas()), CALENDAR, estimates)


@pytest.mark.parametrize(
    ("names", "codes"),
    [
        (["CA", "tx", "Georgia", "Total"], [["US-CA"], ["US-TX"], ["US-GA"], ["all"]]),
        (["CA", "France", "UK"], [["CA"], ["FR"], ["GB"]]),
        (["Georgia"], [["GE", "US-GA"]]),
    ],
)
def test_names_are_read_beside_each_other(names, codes, tmp_path):
    rows = "".join(f"{name},2024-01-01,{value}\n" for value, name in enumerate(names))
    assert read(tmp_path, "State,Date,Cases\n" + rows).sort("value")["codes"].to_list() == codes


@pytest.mark.parametrize(
    ("rows", "days", "values"),
    [
        ("13/01/2024;1.234\n01/02/2024;987", ["2024-01-13", "2024-02-01"], [1234, 987]),
        ("01/13/2024;1,234.5\n02/01/2024;2", ["2024-01-13", "2024-02-01"], [1234.5, 2]),
        ("2024-W02;1,5\n2024-03;0,125\n2024-04;NA", ["2024-01-08", "2024-03-01"], [1.5, 0.125]),
        ("2024-01-02T00:30:00+09:00;12 %\nTotal;12", ["2024-01-02"], [12]),
        (
            "2020-EW12;1\n2020-EW53;2\n2015-ew1;3",
            ["2015-01-04", "2020-03-15", "2020-12-27"],
            [3, 1, 2],
        ),
    ],
)
def test_dates_and_numbers(rows, days, values, tmp_path):
    series = read(tmp_path, "region;date;value\nall;" + rows.replace("\n", "\nall;") + "\n")
    assert (series["date"].cast(str).to_list(), series["value"].to_list()) == (days, values)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("region,date,cases,deaths\nTX,2024-01-01,1,2", "Name three of them"),
        ("kreis,date,value\nBonn,2024-01-01,1", "Name three of them"),
        ("date,value\n01/02/2024,1", "give --date-order"),
        ("date,value\nsoon,1", "soon is not a date"),
        ("date,value\n2024-01-01,<5", "<5 is not a number"),
        ('date,value\n2024-01-01,"1,234"', "thousands or decimals"),
        ("date,value\n2024-01-01,", "no row has both"),
        ("region,date,value\nUS-TX,2024-01-01,1\nTexas,2024-01-01,2", "several values"),
        ("region,date,value\nUS-TX,2024-01-01,1\n,2024-01-02,2", "has no region"),
        ("region,date,value\nUS-ZZ,2024-01-01,1", "no region or country is called US-ZZ"),
    ],
)
def test_faults_are_named(text, message, tmp_path):
    with pytest.raises(IsoglossError, match=message):
        read(tmp_path, text + "\n")


def test_a_series_that_follows_by_two_weeks():
    cases = pl.DataFrame({"date": DAYS + timedelta(14), "cases": VOLUME.repeat(7)}).slice(3)
    by_period, correlations = compare(cases.with_columns(region=pl.lit("Georgia")))
    assert by_period.head(2).rows() == [
        ("US-GA", "2024-W03", pytest.approx(VOLUME[0]), 4, "partial", "cases"),
        ("US-GA", "2024-W04", pytest.approx(VOLUME[1]), 7, None, "cases"),
    ]
    assert correlations["lag"].to_list() == list(range(-4, 5))
    clear = correlations.filter(pl.col("q") <= 0.05).filter(pl.col("correlation") > 0)
    assert clear.select("measure", "lag", "periods", "correlation").rows() == [
        ("authors", 2, 18, 1)
    ]


@pytest.mark.parametrize(("abroad", "region"), [(0.1, "all"), (0.5, "US")])
def test_a_country_stands_for_everyone_only_if_it_holds_nearly_all(abroad, region):
    weekly = pl.DataFrame({"region": "USA", "date": DAYS[6::7], "value": VOLUME})
    home = (1 - abroad) / 2
    by_period, correlations = compare(
        weekly, [("US-GA", home), ("US-TX", home), ("GB-ENG", abroad)]
    )
    assert by_period.select("region", "note").rows() == [(region, None)] * WEEKS
    assert correlations.filter(lag=0).select("region", "correlation").rows() == [(region, 1)]


@pytest.mark.parametrize(
    ("region", "days", "message"),
    [
        ("Peru", DAYS, "none of its regions"),
        ("all", DAYS + timedelta(900), "none of its dates"),
        ("all", DAYS[:21], "need 7 whole periods"),
    ],
)
def test_nothing_to_compare_is_said(region, days, message):
    table = pl.DataFrame({"region": region, "date": days, "value": np.sin(range(len(days)))})
    with pytest.warns(IsoglossWarning, match=message):
        assert compare(table)[1].is_empty()


@pytest.mark.parametrize("smoothing", [0, 1, 2])
def test_unrelated_series_that_both_rise_are_seldom_linked(smoothing):
    random, holds = np.random.default_rng(0), []
    for _ in range(200):
        pair = random.normal(size=(2, 30))
        for _ in range(smoothing):
            pair = pair.cumsum(axis=1)
        changes = (lags.changes(series + 10 * np.arange(-1, 29), 1) for series in pair)
        ((*_, low, high, _),) = lags.correlations(*changes, 0)
        holds.append(low <= 0 <= high)
    assert np.mean(holds) >= 0.88

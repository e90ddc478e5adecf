from datetime import UTC, datetime

import polars as pl
import pytest

from isogloss.errors import IsoglossError
from isogloss.read.values.dates import parse_dates

MOMENTS = [
    *("2021-01-03T23:30Z", "2021-01-03T23:30:00.000Z", "2021-01-04 00:30:00+01:00"),
    *("2021-01-03 23:30:00+00", "2021-01-03 18:30:00 -0500", "2021-01-03 23:30:00 UTC"),
    *("Sun Jan 03 23:30:00 +0000 2021", "Mon Jan 04 01:30:00 +0200 2021"),
    *("Sun Jan 03 15:30:00 PST 2021", "Sun, 03 Jan 2021 23:30:00 GMT", "20210103T233000Z"),
    *("Mon Jan 04 2021 00:30:00 GMT+0100 (Central European Time)", "Jan 3, 2021 · 11:30 PM UTC"),
    *("1609716600", "1609716600.0", "1609716600000", "1609716600000000", "1.6097166e+12"),
]
CLOCK_TIMES = [
    *("2021-01-03 23:30", "2021-01-03T23:30:00", "2021/1/3 23:30", "20210103233000"),
    *("3 January 2021 at 23:30", "January 3rd, 2021 11:30 p.m.", "03-Jan-21 23:30"),
    *("3 de enero de 2021 23:30", "3 janv. 2021 à 23h30", "٢٠٢١-٠١-٠٣ ٢٣:٣٠", "44199.97916667"),
]


def dated(*cells):
    return "text,date\n" + "".join(f'a,"{cell}"\n' for cell in cells)


def days(result):
    return [time and time.date().isoformat() for time in result["created_at"]]


@pytest.mark.parametrize(("zone", "hour"), [("UTC", 23), ("Europe/Amsterdam", 22)])
def test_only_times_without_a_zone_follow_the_option(zone, hour):
    cells = MOMENTS + CLOCK_TIMES
    hours = [23] * len(MOMENTS) + [hour] * len(CLOCK_TIMES)
    parsed = parse_dates(pl.Series(cells), zone)
    assert dict(zip(cells, parsed.rows(), strict=True)) == {
        cell: (datetime(2021, 1, 3, hour, 30, tzinfo=UTC),) * 2
        for cell, hour in zip(cells, hours, strict=True)
    }


@pytest.mark.parametrize(("zone", "week"), [("UTC", "2020-W53"), ("Europe/Amsterdam", "2021-W01")])
def test_the_week_depends_on_the_zone(read, zone, week):
    times = read(dated("2021-01-03T23:30Z"), timezone=zone).table["created_at"]
    assert times.dt.convert_time_zone(zone).dt.strftime("%G-W%V").item() == week


@pytest.mark.parametrize("zone", ["Pacific/Auckland", "America/Sao_Paulo"])
def test_a_bare_date_stays_on_its_day(read, zone):
    # São Paulo had no midnight on this day.
    times = read(dated("2018-11-04"), timezone=zone).table["created_at"]
    assert times.dt.convert_time_zone(zone).dt.day().item() == 4


def test_the_whole_column_settles_the_order(read):
    result = read(
        dated("01/02/2020", "16-03-20"), dated("1/2/20 1:05 AM", "3/16/2020", "2020-05-06")
    )
    assert days(result) == ["2020-02-01", "2020-03-16", "2020-01-02", "2020-03-16", "2020-05-06"]


def test_other_files_or_dots_settle_it(read):
    assert days(read(dated("01/02/2020"), dated("02/13/2020")))[0] == "2020-01-02"
    assert days(read(dated("01.02.2020"))) == ["2020-02-01"]


@pytest.mark.parametrize("others", [(), ("13/02/2020", "02/13/2020")])
def test_an_unsettled_order_asks_for_the_option(read, others):
    content = dated("03/03/2020", "01/02/2020", *others)
    with pytest.raises(IsoglossError, match=r"line 3: 01/02/2020 .* --date-order dmy"):
        read(content)
    assert days(read(content, date_order="mdy"))[1] == "2020-01-02"
    assert days(read(content, dates=False))[:2] == ["2020-03-03", None]


def test_a_bad_date_loses_only_the_date(read):
    result = read(
        dated(
            "yesterday",
            "2020-02-30",
            "0",
            "0001-01-01T00:00:00Z",
            "2020-01-01 25:00",
            "2009-05-05",
            "",
        )
    )
    assert days(result) == [None] * 5 + ["2009-05-05", None]
    assert result.counts("repairs") == {"no date: it could not be read": 5}


def test_date_and_time_in_two_columns(read):
    assert read("text,date,time\na,2021-01-03,23:30:00\n")["created_at"] == [
        datetime(2021, 1, 3, 23, 30, tzinfo=UTC)
    ]


def test_the_start_of_1970_is_no_date():
    cells = pl.Series(["1970-01-01T00:00:00Z", "1969-12-31 19:00:00", "01/01/1970", "1970-02-01"])
    assert parse_dates(cells, "UTC")["day_first"].is_null().to_list() == [True] * 3 + [False]

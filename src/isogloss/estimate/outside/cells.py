"""Dates and numbers of an outside series, whose spelling only the whole column can settle."""

import polars as pl

from isogloss.errors import IsoglossError
from isogloss.read import parse_number
from isogloss.read.values.dates import parse_dates

_BLANK = r"(?i)^(na|n/a|#n/a|nan|null|none|[-–—.:*]+)$"
_UNITS = r"[\s'’%$€£]"


def dates(cells: pl.Series, order: str | None, file: str) -> pl.Series:
    """Read dates, and the periods 2020-W12, 2020-EW12 and 2020-03 as their first days."""
    weeks = (cells.str.to_uppercase() + "-1").str.to_date("%G-W%V-%u", strict=False)
    weeks = weeks.fill_null(_epiweeks(cells))
    # A reading belongs to the date written beside it, whatever zone it names.
    bare = cells.str.replace(r"(:\d\d(\.\d+)?) ?(Z|[-+]\d\d:?\d\d)$", "$1")
    read = parse_dates(bare.str.replace(r"^\d{4}-\d\d$", "$0-01"), "UTC")
    dmy, mdy = (column.dt.date().fill_null(weeks) for column in read)
    if len(unread := cells.filter(dmy.is_null() & mdy.is_null())):
        raise IsoglossError(f"{file}: {unread[0]:.40} is not a date. Write it as 2020-03-16.")
    whole = {name: days for name, days in (("dmy", dmy), ("mdy", mdy)) if not days.has_nulls()}
    if len(whole) == 1:
        return whole.popitem()[1]
    doubtful = cells.filter(dmy.ne_missing(mdy))
    # Dates with dots are day-first wherever they are written.
    if whole and (order or doubtful.str.contains(r"^\d+\. ?\d+\.").all()):
        return whole[order or "dmy"]
    cause = "no date in the column settles it" if whole else "the dates go both ways"
    raise IsoglossError(
        f"{file}: {doubtful[0]:.40} could be day-first or month-first, and {cause}. Write the "
        f"dates as 2020-03-16{', or give --date-order' if whole else ''}."
    )


def _epiweeks(cells: pl.Series) -> pl.Series:
    """A year's first epidemiological week is the one from Sunday that holds 4 January."""
    year, week = (cells.str.extract(r"(?i)^(\d{4})-EW(\d\d?)$", n).cast(pl.Int32) for n in (1, 2))
    fourth, number = pl.date(pl.lit(year), 1, 4), pl.lit(week)
    start = fourth + pl.duration(days=7 * (number - 1) - fourth.dt.weekday() % 7)
    return pl.select(pl.when(number.is_between(1, 53)).then(start)).to_series()


def numbers(cells: pl.Series, file: str) -> pl.Series:
    """Read numbers with either decimal mark, and with thousands marked by the other."""
    given = pl.select(pl.when(~cells.str.contains(_BLANK)).then(cells)).to_series()
    bare = given.str.replace_all(_UNITS, "")
    for mark, other in (",.", ".,"):
        if _marks_thousands(bare.drop_nulls(), mark, other, file):
            bare = bare.str.replace_all(mark, "", literal=True)
            break
    values = parse_number(bare)
    if len(unread := given.filter(given.is_not_null() & ~values.is_finite().fill_null(False))):
        raise IsoglossError(f"{file}: {unread[0]:.40} is not a number. Mend it, or leave it blank.")
    return values


def _marks_thousands(cells: pl.Series, mark: str, other: str, file: str) -> bool:
    has_mark = cells.str.contains(mark, literal=True)
    marked, plain = cells.filter(has_mark), cells.filter(~has_mark)
    grouped = rf"^[-−(]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{other}]\d+)?\)?$"
    if not len(marked) or not marked.str.contains(grouped).all():
        return False
    if cells.str.contains(rf"[{other}]|[{mark}].*[{mark}]").any():
        return True
    # 1.234 beside 987 is a count, and beside 2 or 1500 it has decimals.
    digits = plain.str.count_matches(r"\d")
    if (digits > 3).any():
        return False
    if (digits == 3).any():
        return True
    if mark == "." and not len(plain):
        return False
    raise IsoglossError(
        f"{file}: the {mark} in {marked[0]} could mark thousands or decimals. Write the numbers "
        "without a mark for thousands, and with a point for decimals."
    )

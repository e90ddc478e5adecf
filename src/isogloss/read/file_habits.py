"""What only a file's whole column can tell: date order, point order, and rounded ids."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from isogloss.errors import IsoglossError
from isogloss.read.cells import FILE, LINE
from isogloss.read.dispatch import NATIVE
from isogloss.read.formats.format import LOOSE_PAIR
from isogloss.read.options import Settings
from isogloss.read.records import InputFile
from isogloss.read.values import ids
from isogloss.read.values.points import is_point

# An order wins over a few slips in the other one, but not over a real mixture.
_CLEAR_MAJORITY = 20
_MIN_SWAPPED_POINTS = 10
# By chance, one true id in a hundred at most looks rounded.
_ROUNDED_SHARE = 0.2
_ID_COLUMNS = ("id", "author")

_DAY_FIRST, _MONTH_FIRST = pl.col("day_first"), pl.col("month_first")
_EITHER = (_DAY_FIRST != _MONTH_FIRST).fill_null(False)


@dataclass
class Habits:
    """The files that have each habit, by number."""

    day_first: list[int] = field(default_factory=list)
    month_first: list[int] = field(default_factory=list)
    lon_first: list[int] = field(default_factory=list)
    unknown_point_order: list[int] = field(default_factory=list)
    rounded: list[int] = field(default_factory=list)
    rounded_authors: list[int] = field(default_factory=list)


def count_signs(posts: pl.DataFrame) -> pl.DataFrame:
    """Count the signs of each habit, a row a file. Add up batches with `settle_habits`."""
    as_given = is_point(pl.col("lat"), pl.col("lon"))
    swapped = is_point(pl.col("lon"), pl.col("lat"))
    signs = {
        "dmy": _DAY_FIRST.is_not_null() & _MONTH_FIRST.is_null(),
        "mdy": _MONTH_FIRST.is_not_null() & _DAY_FIRST.is_null(),
        # Dates with dots are day-first wherever they are written.
        "either": _EITHER & ~pl.col("created_at").str.contains(r"^\d+\. ?\d+\."),
        "points": as_given | swapped,
        "lat_first": as_given & ~swapped,
        "lon_first": swapped & ~as_given,
        "pairs": pl.col(LOOSE_PAIR),
    }
    for name in _ID_COLUMNS:
        value = pl.when(~pl.col(NATIVE)).then(name)
        long = (ids.is_long(value) & (value.str.len_bytes() > ids.LONG_DIGITS)) | ids.is_scientific(
            value
        )
        signs |= {f"long {name}": long, f"rounded {name}": long & ids.looks_rounded(value)}
    example = pl.struct(LINE, "created_at").filter("either").first()
    marked = posts.lazy().select(FILE, LINE, "created_at", **signs)
    return (
        marked.group_by(FILE).agg(pl.col(*signs).sum(), example=example).collect(engine="in-memory")
    )


def settle_habits(
    signs: Sequence[pl.DataFrame], files: Sequence[InputFile], settings: Settings
) -> Habits:
    example = pl.col("example").drop_nulls().first()
    totals = pl.concat(signs).group_by(FILE).agg(pl.exclude("example").sum(), example)
    overall = _date_order(int(totals["dmy"].sum()), int(totals["mdy"].sum()))
    habits = Habits()
    for counts in totals.sort(FILE).iter_rows(named=True):
        order = settings.date_order or _date_order(counts["dmy"], counts["mdy"])
        if not order and not counts["dmy"]:
            order = overall if counts["either"] else "dmy"
        if order:
            (habits.day_first if order == "dmy" else habits.month_first).append(counts[FILE])
        elif counts["either"] and settings.dates:
            raise _unsettled(files[counts[FILE]], counts["example"], mixed=bool(counts["dmy"]))
        _settle_point_order(counts, habits)
        _settle_rounding(counts, habits)
    return habits


def _settle_point_order(counts: Mapping[str, int], habits: Habits) -> None:
    # Columns named lat and lon are believed until many points speak against them.
    enough = 1 if counts["pairs"] else max(_MIN_SWAPPED_POINTS, counts["points"] / 4)
    if counts["lon_first"] >= max(enough, _CLEAR_MAJORITY * counts["lat_first"]):
        habits.lon_first.append(counts[FILE])
    elif counts["lat_first"] <= counts["lon_first"]:
        habits.unknown_point_order.append(counts[FILE])


def _settle_rounding(counts: Mapping[str, int], habits: Habits) -> None:
    posts, authors = (
        counts[f"rounded {name}"] > _ROUNDED_SHARE * counts[f"long {name}"] for name in _ID_COLUMNS
    )
    if posts or authors:
        habits.rounded.append(counts[FILE])
    if authors:
        habits.rounded_authors.append(counts[FILE])


def _date_order(day_first: int, month_first: int) -> str | None:
    if day_first > _CLEAR_MAJORITY * month_first:
        return "dmy"
    return "mdy" if month_first > _CLEAR_MAJORITY * day_first else None


def _unsettled(file: InputFile, example: dict[str, object], *, mixed: bool) -> IsoglossError:
    cause = (
        "other dates in the column go both ways" if mixed else "no date in the column settles it"
    )
    return IsoglossError(
        f"{file.path}, line {example[LINE]}: {example['created_at']} could be day-first or "
        f"month-first, and {cause}. Say which with --date-order dmy or --date-order mdy."
    )

"""From cells to the text of each post field: every record goes to the format that claims it."""

from collections.abc import Iterable, Mapping
from functools import cache

import polars as pl

from isogloss.posts import POST_SCHEMA
from isogloss.read.cells import FAULT, FILE, FROM_JSON, LINE, PARENT, key, keys_in, value, with_keys
from isogloss.read.formats import FORMATS, NOTICES, WRAPPERS, lists
from isogloss.read.formats.format import LOOSE_PAIR, NOTES, OUTCOME, REASON, Format, outcome
from isogloss.read.formats.plain_table import plain_table
from isogloss.read.formats.usual_names import POINT_FIELDS, usual_names
from isogloss.read.layouts.header import REPEATED_HEADER, Wanted
from isogloss.read.limits import UnreadableError
from isogloss.read.missing_column import no_column_for, no_such_column
from isogloss.read.options import Settings

ROW, FORMAT, FINISHED, NATIVE = "row", "format", "finished", "native"
NOT_A_POST = "not a post of any known format"

# Fields that analysts add to an export, under the names that a plain table would use.
_ADDED_FIELDS = ("created_at", "lang", "lat", "lon", "place", "profile_location")
_FAULT = pl.col(FAULT)
_FAULTY = Format(
    "",
    _FAULT.is_not_null(),
    {
        OUTCOME: pl.when(_FAULT == REPEATED_HEADER)
        .then(pl.lit("notices"))
        .otherwise(pl.lit("rejected")),
        REASON: _FAULT,
    },
)
_UNCLAIMED = Format("", pl.col(LINE).is_not_null(), outcome("rejected", {NOT_A_POST: pl.lit(True)}))


def extra_column(name: str) -> str:
    return f"extra {name}"


class Dispatcher:
    def __init__(self, settings: Settings) -> None:
        self.needs = settings.needs[0]
        self.required = [*settings.column.values(), *settings.extra]
        self._table = plain_table(settings.column, self.needs)
        self._formats = (_FAULTY, *FORMATS, self._table, *NOTICES, _UNCLAIMED)
        self._named = _named_columns(settings.column, self._table)
        self._extra = {extra_column(name): value(name) for name in settings.extra}
        keys = set(map(key, self.required)).union(
            *(part.keys for part in (*self._formats, *WRAPPERS))
        )
        self.wanted = Wanted(
            frozenset(keys - {FAULT, LINE, FROM_JSON}),
            check=cache(self._check_headers),
            exact=frozenset(self.required),
            objects=lists.OBJECTS,
            blank_rows=settings.every_row,
        )

    def unwrap(self, records: pl.DataFrame) -> pl.DataFrame:
        """Replace pages and other wrappers by the records in them, and number the result."""
        records = with_keys(records.rechunk(), [FAULT, FROM_JSON])
        for wrapper in WRAPPERS:
            claimed = _holds(records, wrapper.claims) & records[FAULT].is_null()
            if claimed.any():
                records = records.with_row_index(ROW)
                outer = records.filter(claimed)
                inner = wrapper.unwrap(with_keys(outer, wrapper.keys), self.wanted.keys)
                origin = outer.select(ROW, FILE, LINE, FROM_JSON)[inner[PARENT]]
                parts = [records.filter(~claimed), inner.drop(PARENT).with_columns(origin)]
                records = pl.concat(parts, how="diagonal").sort(ROW, maintain_order=True).drop(ROW)
        return records.with_columns(pl.int_range(pl.len()).alias(ROW))

    def fields(self, records: pl.DataFrame) -> pl.DataFrame:
        """Return a row for each unwrapped record, with every field as text."""
        parts = []
        for format in self._formats:
            claimed = _holds(records, format.claims)
            if claimed.any():
                parts.append(self._apply(format, records.filter(claimed)))
                records = records.filter(~claimed)
            if records.is_empty():
                break
        return pl.concat(parts).sort(ROW) if len(parts) > 1 else parts[0]

    def _apply(self, format: Format, records: pl.DataFrame) -> pl.DataFrame:
        present = set(records.columns)
        given = {"platform": pl.lit(format.platform), **format.columns}
        if format.platform and "text" in given:
            given |= _added_columns(format, present)
        if "text" in given:
            given |= self._named
        columns = {
            name: given.get(name, pl.lit(None)).cast(pl.String) for name in (*POST_SCHEMA, *NOTES)
        }
        columns |= self._extra
        columns |= {
            FORMAT: pl.lit(format.name),
            FINISHED: pl.lit(format.finished),
            # A platform's own JSON has not been through a spreadsheet.
            NATIVE: pl.col(FROM_JSON).is_not_null() & bool(format.platform),
        }
        query = _with_absent(records, keys_in(columns.values())).select(ROW, FILE, LINE, **columns)
        return query.collect(engine="in-memory")

    def _check_headers(self, headers: tuple[str, ...]) -> None:
        keys = {key(header) for header in headers}
        for name in self.required:
            if key(name) not in keys:
                raise UnreadableError(no_such_column(name, headers))
        row = pl.DataFrame({name: [""] for name in keys})
        if not any(_holds(row, part.claims).any() for part in (self._table, *FORMATS, *WRAPPERS)):
            raise UnreadableError(no_column_for(self.needs, headers))


def _named_columns(named: Mapping[str, str], table: Format) -> dict[str, pl.Expr]:
    """The columns that `--column` puts in place of any format's own."""
    fields = set(named) & set(POST_SCHEMA)
    if named.keys() & POINT_FIELDS:
        fields |= {"lat", "lon", LOOSE_PAIR}
    return {field: table.columns[field] for field in fields}


def _added_columns(format: Format, present: set[str]) -> dict[str, pl.Expr]:
    columns = {}
    for field in _ADDED_FIELDS:
        names = [name for name in usual_names(field, {}) if key(name) in present - format.keys]
        if names:
            columns[field] = pl.coalesce(format.columns.get(field), value(*names))
    return columns


def _with_absent(records: pl.DataFrame, keys: Iterable[str]) -> pl.LazyFrame:
    absent = set(keys) - set(records.columns)
    return records.lazy().with_columns(pl.lit(None, pl.String).alias(name) for name in absent)


def _holds(records: pl.DataFrame, claims: pl.Expr) -> pl.Series:
    keys = keys_in([claims])
    if keys.isdisjoint(records.columns):
        return pl.Series([False])
    return (
        _with_absent(records, keys)
        .select(claims.fill_null(False))
        .collect(engine="in-memory")
        .to_series()
    )

"""From cells to the text of each post field: every record goes to the format that claims it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import polars as pl

from isogloss.posts import POST_SCHEMA
from isogloss.read.cells import FAULT, FILE, FROM_JSON, LINE, PARENT, key, keys_in, value, with_keys
from isogloss.read.formats import FORMATS, NOTICES, WRAPPERS, lists
from isogloss.read.formats import format as fields
from isogloss.read.formats.format import OUTCOME, REASON, Format, outcome
from isogloss.read.formats.plain_table import plain_table
from isogloss.read.layouts.header import REPEATED_HEADER, Wanted
from isogloss.read.limits import UnreadableError
from isogloss.read.options import Settings

ROW, FORMAT, FINISHED, NATIVE = "row", "format", "finished", "native"
NOT_A_POST = "not a post of any known format"

_FIELDS = (
    *POST_SCHEMA,
    *(
        OUTCOME,
        REASON,
        fields.DELETES,
        fields.IDENTITY,
        fields.VERSION,
        fields.LOOSE_PAIR,
        fields.BOX,
    ),
)
_POINT = ("lat", "lon", fields.LOOSE_PAIR)
_HEADER = pl.col(FAULT) == REPEATED_HEADER
_FAULTS = (
    Format("", _HEADER, outcome("notices", {REPEATED_HEADER: _HEADER})),
    Format("", pl.col(FAULT).is_not_null(), {OUTCOME: pl.lit("rejected"), REASON: pl.col(FAULT)}),
)
_UNCLAIMED = Format("", pl.lit(True), outcome("rejected", {NOT_A_POST: pl.lit(True)}))


def extra_column(name: str) -> str:
    return f"extra {name}"


class Dispatcher:
    def __init__(self, settings: Settings) -> None:
        self._needs = settings.needs[0]
        self.required = [*settings.column.values(), *settings.extra]
        table = plain_table(settings.column, self._needs)
        named = {f: table.columns[f] for f in settings.column if f in table.columns}
        if settings.column.keys() & {"lat", "lon", "lat_lon", "lon_lat"}:
            named |= {field: table.columns[field] for field in _POINT}
        # A named column overrules a format's own, and a format's checks on its own text.
        if "text" in named:
            named |= {field: table.columns[field] for field in (OUTCOME, REASON)}
        own = [replace(f, columns={**f.columns, **named}) for f in FORMATS]
        self._posts = (*own, table)
        self._formats = (*_FAULTS, *self._posts, *NOTICES, _UNCLAIMED)
        self._extra = {extra_column(name): value(name) for name in settings.extra}
        self._claims = [f.claims for f in (*self._formats, *WRAPPERS)]
        columns = [column for f in self._formats for column in f.columns.values()]
        keys = keys_in([*self._claims, *columns, *self._extra.values()]) - {FAULT}
        self.wanted = Wanted(
            frozenset(keys.union(*(wrapper.keys for wrapper in WRAPPERS))),
            check=cache(self._check_headers),
            exact=frozenset(self.required),
            objects=lists.OBJECTS,
            blank_rows=settings.every_row,
        )

    def unwrap(self, records: pl.DataFrame) -> pl.DataFrame:
        """Replace pages and other wrappers by the records in them, and number the result."""
        records = with_keys(records, [FAULT, FROM_JSON])
        for wrapper in WRAPPERS:
            claimed = _holds(records, wrapper.claims & pl.col(FAULT).is_null())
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
        given = {"platform": pl.lit(format.platform), **format.columns}
        columns = {
            name: given.get(name, pl.lit(None)).cast(pl.String) for name in _FIELDS
        } | self._extra
        return (
            with_keys(records, keys_in(columns.values()))
            .lazy()
            .select(
                ROW,
                FILE,
                LINE,
                pl.lit(format.name).alias(FORMAT),
                pl.lit(format.finished).alias(FINISHED),
                # A platform's own JSON has not been through a spreadsheet.
                (pl.col(FROM_JSON).is_not_null() & bool(format.platform)).alias(NATIVE),
                **columns,
            )
            .collect(engine="in-memory")
        )

    def _check_headers(self, headers: tuple[str, ...]) -> None:
        keys = {key(header) for header in headers}
        for name in self.required:
            if key(name) not in keys:
                raise UnreadableError(self.no_such_column(name, headers))
        row = pl.DataFrame({name: [""] for name in (LINE, *keys)})
        if not _holds(row, pl.any_horizontal(f.claims for f in (*self._posts, *WRAPPERS))).any():
            raise UnreadableError(self.no_needed_column(headers))

    @staticmethod
    def no_such_column(name: str, headers: Sequence[str]) -> str:
        return f"no column {name} among {list_headers(headers)}. Check its spelling."

    def no_needed_column(self, headers: Sequence[str]) -> str:
        hint = (
            "text|body|tweet|content|msg|message|post"
            if self._needs == "text"
            else "loc|city|place|home"
        )
        likely = (h for h in headers if len(h) <= 30 and re.search(hint, h, re.IGNORECASE))
        return (
            f"no {self._needs} column among {list_headers(headers)}. "
            f"Name it with --column {self._needs}={next(likely, 'NAME')}."
        )


def list_headers(headers: Sequence[str]) -> str:
    shown = ["".join(filter(str.isprintable, header[:30])) for header in headers[:20] if header]
    return ", ".join(shown) + (", ..." if len(headers) > 20 else "") if shown else "its fields"


def _holds(records: pl.DataFrame, claims: pl.Expr) -> pl.Series:
    keys = keys_in([claims])
    if keys and keys.isdisjoint(records.columns):
        return pl.Series([False])
    return with_keys(records, keys).with_columns(holds=claims.fill_null(False))["holds"]

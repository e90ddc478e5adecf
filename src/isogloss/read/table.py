"""`read_table`: a small table of the user's own, such as known homes."""

import polars as pl

from isogloss.errors import IsoglossError
from isogloss.read.cells import FAULT, FILE, FROM_JSON, LINE, filled, key, with_keys
from isogloss.read.layouts.header import REPEATED_HEADER, Wanted
from isogloss.read.records import Records, Source

# These help to find the header under title rows.
_USUAL_KEYS = frozenset(
    map(key, ("id", "author", "lat", "lon", "region", "label", "text", "date", "value"))
)


def read_table(source: Source, *, encoding: str | None = None) -> pl.DataFrame:
    """Return every column as trimmed text under its lower-case header, with blanks as nulls."""
    records = Records(source, Wanted(_USUAL_KEYS, check=lambda _: None, everything=True), encoding)
    batches = list(records)
    if not batches:
        cause = next((f"{f.path}: {f.skipped}" for f in records.files if f.skipped), None)
        raise IsoglossError(cause or f"{records.files[0].path}: has no rows. Check the file.")
    table = with_keys(pl.concat(batches, how="diagonal"), [FAULT, FROM_JSON])
    faults = table.filter(pl.col(FAULT) != REPEATED_HEADER)
    if faults.height:
        file, line, fault = faults.select(FILE, LINE, FAULT).row(0)
        raise IsoglossError(f"{records.files[file].path}, line {line}: {fault}. Mend or remove it.")
    cells = table.filter(pl.col(FAULT).is_null()).drop(FILE, LINE, FAULT, FROM_JSON)
    return cells.select(
        filled(pl.col(name).str.strip_chars(" \t\r\n\xa0")) for name in cells.columns
    )

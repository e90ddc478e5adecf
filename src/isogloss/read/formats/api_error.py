"""The error that an API answers with, saved among its posts."""

import polars as pl

from isogloss.read.cells import FROM_JSON, has
from isogloss.read.formats.format import Format, outcome

_EXPLAINED = (has("code") & has("message")) | (has("title") & has("detail"))

API_ERROR = Format(
    "notices",
    has(FROM_JSON)
    & ~has("id", "text", "full_text", "body", "content", "tweet")
    & (has("errors", "error", "connection_issue") | _EXPLAINED),
    outcome("notices", {"an error notice": pl.lit(True)}),
)

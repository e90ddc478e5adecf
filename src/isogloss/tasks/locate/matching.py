"""Which of the user's labels name an author of the posts, and which name people who have none."""

import numpy as np
import polars as pl

from isogloss.errors import warn
from isogloss.stats.totals import Whole
from isogloss.tasks.locate.cell_plan import name_outside
from isogloss.tasks.locate.evidence import Evidence
from isogloss.tasks.locate.homes import first_homes


def match_labels(
    given: pl.DataFrame | None, evidence: Evidence, whole: Whole
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """`given` holds homes with `author` in place of `row`. Return the homes of rows, and those of
    the people with no posts, with the number of their `handle` if anyone mentions them."""
    if given is None or given.is_empty():
        none = evidence.tags.clear()
        absent = none.rename({"row": "author"}).cast({"author": pl.String})
        return none, absent.with_columns(handle=pl.lit(None, pl.UInt32))
    authors = pl.DataFrame({"author": evidence.authors.gather(evidence.owners)})
    authors = authors.with_row_index("row")
    handles = pl.DataFrame({"lower": evidence.handles}).with_row_index("handle")
    posters = authors.select("row", handle=evidence.own_handles.indices.astype(np.uint32))
    # A label may name its author by handle, in any case.
    given = (
        name_outside(given)
        .with_columns(lower=pl.col("author").str.to_lowercase().str.strip_prefix("@"))
        .join(handles, on="lower", how="left", maintain_order="left")
    )
    # Truth values add up to whether any is true.
    is_author, is_poster, is_mentioned = whole.total(
        "labels met",
        lambda: (
            given["author"].is_in(evidence.authors.implode()).to_numpy(),
            given["handle"].is_in(posters["handle"].implode()).fill_null(False).to_numpy(),
            given["handle"].is_not_null().to_numpy(),
        ),
    )
    if not (is_author | is_mentioned).any():
        warn(
            "--labels: none names an author or a mentioned handle of these posts, so they "
            "only set the prior. Check their author column."
        )
    by_handle = posters.join(given.filter(~is_author), on="handle", maintain_order="left_right")
    homes = first_homes(authors.join(given, on="author"), by_handle)
    return homes, given.filter(~(is_author | is_poster))

"""The nodes that the paper's methods work on, and which of their labels are held out."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from isogloss.stats.sparse import from_entries, row_shares
from isogloss.stats.splits import draws
from isogloss.tasks.locate.problem import Problem, Rows

# A tenth of the labelled people are held out; up to a fifth, where a tenth would be too few.
_ENOUGH_HELD = 200


class Nodes:
    """The problem's rows; then labelled people with no posts; then, if rows are posts, a contact
    for each labelled author, which stands for their labelled posts together."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem, evidence = problem, problem.evidence
        self.rows, self.first_contact = len(evidence), len(evidence) + problem.absent.height
        sample = np.sort(problem.sample(len(evidence)))
        self.labels = _labels(problem, sample, seed)

        pooled = sample if evidence.unit == "post" else sample[:0]
        self.contacts, contact = np.unique(evidence.owners[pooled], return_inverse=True)  # authors
        # (contacts, rows)
        self.pooling = from_entries(contact, pooled, 1, (len(self.contacts), self.rows))
        homes = [problem.homes, problem.absent_homes, row_shares(self.pooling @ problem.homes)]
        self.homes = csr_array(vstack(homes))  # (nodes, cells); empty without a label

        self.training = self.labels.filter(~pl.col("held"))
        self.held_out: Rows = self.labels.filter("held")["node"].to_numpy()
        self.checked: Rows = self.held_out[self.held_out < self.rows]

    def __len__(self) -> int:
        return self.first_contact + len(self.contacts)

    def hidden(self) -> NDArray[np.bool_]:
        """Whether each node's label belongs to someone who is held out, shape (nodes,)."""
        owners = self.problem.evidence.owners
        held = np.zeros(len(self), np.bool_)
        held[self.held_out] = True
        held[: self.rows] = np.isin(owners, owners[self.checked])
        held[self.first_contact :] = np.isin(self.contacts, owners[self.checked])
        return held


def _labels(problem: Problem, sample: Rows, seed: int) -> pl.DataFrame:
    """Return `node`, `lat`, `lon`, `held`, `weight`, and `area` where no point is known."""
    evidence = problem.evidence
    present = problem.labels.filter(
        pl.col("row").is_in(pl.Series(sample, dtype=pl.UInt32).implode())
    )
    present = present.with_columns(author=evidence.authors.gather(evidence.owners[sample]))
    absent = problem.absent.with_row_index("row", offset=len(evidence))
    labels = pl.concat(
        part.select(
            "author",
            node=pl.col("row").cast(pl.Int64),
            lat=pl.coalesce("point_lat", "lat").cast(pl.Float64),
            lon=pl.coalesce("point_lon", "lon").cast(pl.Float64),
            area=pl.when(pl.col("point_lat").is_null()).then("region"),
        )
        for part in (present, absent)
    )
    people = labels["author"].n_unique()
    held = int(np.clip(_ENOUGH_HELD, people / 10, people / 5))
    return labels.with_columns(
        held=pl.Series(draws(labels["author"], seed)).rank("dense") <= held,
        weight=(1 / pl.len().over("author")).cast(pl.Float32),
    )

"""The candidates: small cells around towns, none of which crosses a region's border."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.places.distance import distance_km
from isogloss.stats.sparse import from_entries, row_shares

Floats = NDArray[np.float32]

# How alike two cells are is measured four ways: same cell, two distances, and same region.
SCALES_KM = (45, 250)
SCALES = 4
SAME_CELL, NEAR, FAR, SAME_REGION = range(SCALES)


@dataclass(frozen=True)
class Cells:
    """`table` has `country`, `region`, `town`, `town_share`, `lat`, `lon`, `labels` and `guess`.

    `town` is a cell's main town, and `town_share` the part of its authors who live there. `guess`
    is a small number of imagined authors, so that no cell is impossible. A cell with no region is
    the rest of its country. `regions` has `region`, `country` and `population`.
    """

    table: pl.DataFrame
    regions: pl.DataFrame

    def __reduce__(self) -> tuple[Any, ...]:
        # The tables of all pairs of cells are quicker to work out again than to send.
        return Cells, (self.table, self.regions)

    def __len__(self) -> int:
        return self.table.height

    @cached_property
    def distances(self) -> Floats:
        lat, lon = (self.table[name].cast(pl.Float32).to_numpy() for name in ("lat", "lon"))
        return np.asarray(distance_km(lat[:, None], lon[:, None], lat, lon), np.float32)

    @cached_property
    def likeness(self) -> Floats:
        """From 0 to 1 at each scale, shape (cells, cells, SCALES)."""
        same, region = np.eye(len(self), dtype=np.float32), self._codes("region")
        near = [np.exp(-np.minimum(self.distances / scale, 30)) for scale in SCALES_KM]
        same_region = np.maximum(same, (region[:, None] == region) & (region >= 0))
        return np.stack([same, *near, same_region], axis=-1).astype(np.float32)

    @cached_property
    def same_region(self) -> csr_array:
        return csr_array(self.kinships["region"])

    @cached_property
    def kinships(self) -> dict[str, Floats]:
        """Ever wider kinds of likeness, shape (cells, cells) each."""
        country = self._codes("country")
        scales = {"cell": SAME_CELL, "near": NEAR, "region": SAME_REGION, "far": FAR}
        kinds = {name: self.likeness[:, :, scale] for name, scale in scales.items()}
        kinds |= {"country": country[:, None] == country, "world": np.ones_like(self.distances)}
        return {name: np.ascontiguousarray(kind, np.float32) for name, kind in kinds.items()}

    @cached_property
    def closeness(self) -> Floats:
        """1 within a region, and falling with distance beyond it; shape (cells, cells)."""
        return np.maximum(self.likeness[:, :, SAME_REGION], self.likeness[:, :, FAR])

    @cached_property
    def prior(self) -> Floats:
        return self.prior_from(self.table["labels"].to_numpy())

    def prior_from(self, label_counts: NDArray[Any]) -> Floats:
        counts = label_counts + self.table["guess"].to_numpy()
        return np.asarray(counts / counts.sum(), np.float32)

    @cached_property
    def region_shares(self) -> csr_array:
        """How each cell's authors divide among `regions`, shape (cells, regions)."""
        numbered = self.regions.with_row_index("column")
        cells = self.table.with_row_index("cell").select("cell", "country", "region")
        own = cells.join(numbered, on="region")
        rest = cells.filter(pl.col("region").is_null()).join(
            numbered.join(cells, on="region", how="anti"), on="country"
        )
        both = pl.concat(part.select("cell", "column", "population") for part in (own, rest))
        shape = (len(self), self.regions.height)
        return row_shares(from_entries(both["cell"], both["column"], both["population"] + 1, shape))

    def members(self, column: str) -> tuple[pl.Series, csr_array]:
        """Return the distinct values of a column, and which cells have each: (cells, values)."""
        codes = self._codes(column)
        values, known = self.table[column].drop_nulls().unique().sort(), np.flatnonzero(codes >= 0)
        return values, from_entries(known, codes[known], 1, (len(self), len(values)))

    def _codes(self, column: str) -> NDArray[np.int64]:
        return (self.table[column].rank("dense").cast(pl.Int64) - 1).fill_null(-1).to_numpy()

    def cover(self, readings: pl.DataFrame) -> pl.DataFrame:
        """Add a row for each `cell` that a reading may mean, with its `share` of the reading."""
        numbered, places = _number_places(readings)
        shares = self._shares(places)
        return numbered.join(shares, on="place", maintain_order="left_right").drop("place")

    def spread(self, readings: pl.DataFrame, rows: int) -> csr_array:
        """Return each row's readings as weights on cells, shape (rows, cells)."""
        numbered, places = _number_places(readings)
        of_row = from_entries(
            numbered["row"], numbered["place"], numbered["weight"], (rows, places.height)
        )
        shares = self._shares(places)
        return of_row @ from_entries(
            shares["place"], shares["cell"], shares["share"], (places.height, len(self))
        )

    def _shares(self, places: pl.DataFrame) -> pl.DataFrame:
        """Return `place`, `cell` and the cell's `share` of the place.

        A point means the nearest cell of its region. A whole area means all of its cells.
        """
        cells = self.table.with_row_index("cell").select(
            "cell", "country", "region", cell_lat="lat", cell_lon="lon", mass=pl.Series(self.prior)
        )
        finer = places.filter(pl.col("level") != "country")
        inside = finer.join(cells.drop("country"), on="region")
        points = inside.filter(pl.col("level") != "region")
        km = distance_km(
            *(points[name].to_numpy() for name in ("lat", "lon", "cell_lat", "cell_lon"))
        )
        rest = cells.filter(pl.col("region").is_null())
        parts = [
            points.with_columns(km=km).sort("km", "cell").unique("place", keep="first"),
            inside.filter(level="region"),
            finer.join(cells, on="region", how="anti").join(rest, on="country"),
            places.filter(level="country").join(cells, on="country"),
        ]
        shares = pl.concat(part.select("place", "cell", "mass") for part in parts).sort(
            "place", "cell"
        )
        return shares.select("place", "cell", share=pl.col("mass") / pl.sum("mass").over("place"))


def _number_places(readings: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the readings with the number of their `place`, and the distinct places."""
    keys = ["level", "country", "region", "lat", "lon"]
    places = readings.select(keys).unique(maintain_order=True).with_row_index("place")
    return readings.join(places, on=keys, nulls_equal=True, maintain_order="left"), places

"""Looking strings up many times in one large column, which a join would hash afresh each time."""

import numpy as np
import polars as pl

from isogloss.places.columns import Array, ranges


class KeyIndex:
    def __init__(self, keys: pl.Series) -> None:
        self._keys = keys.rechunk()
        # The row number rides in the low bits of each hash, so that a plain sort is enough.
        self._row_bits = np.uint64((1 << len(keys).bit_length()) - 1)
        self._sorted = np.sort(self._hashes(keys) | np.arange(len(keys), dtype=np.uint64))

    def _hashes(self, keys: pl.Series) -> Array:
        return np.asarray(keys.hash().to_numpy() & ~self._row_bits)

    def matches(self, queries: pl.Series) -> tuple[Array, Array]:
        """Return every (query, row) pair that is equal, as two arrays of positions."""
        hashes = self._hashes(queries)
        order = np.argsort(hashes)  # searches in order stay in the processor's cache
        first = np.searchsorted(self._sorted, hashes[order])
        highest = hashes[order] | self._row_bits
        present = self._sorted.take(first, mode="clip") <= highest
        order, first = order[present], first[present]
        stop = np.searchsorted(self._sorted, highest[present], "right")
        found, slots = ranges(first, stop)
        query, row = order[found], (self._sorted[slots] & self._row_bits).astype(np.int64)
        equal = queries.gather(query).eq_missing(self._keys.gather(row)).to_numpy()
        return query[equal], row[equal]

    def values(self, queries: pl.Series, stored: Array) -> Array:
        """Return each query's row of `stored`, or zeros. The keys must be distinct."""
        query, row = self.matches(queries)
        values = np.zeros((len(queries), *stored.shape[1:]), dtype=stored.dtype)
        values[query] = stored[row]
        return values

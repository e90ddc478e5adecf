"""Texts as sets of a model's columns. The matrix is never built: each kernel walks the words."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numba import njit
from numpy.typing import NDArray

from isogloss.classify.linear.grams import Grams
from isogloss.text.word_index import WordIndex

_IMAGINED_FEATURES = 100  # so that a one-word post is not scored as if it were shouted


class Bags(NamedTuple):
    """`Grams`, with columns in place of hashes."""

    offsets: NDArray[np.int64]
    words: NDArray[np.int32]
    links: NDArray[np.int32]  # -1 where the model lacks the feature
    part_offsets: NDArray[np.int64]
    parts: NDArray[np.int32]  # only those that the model has
    width: int


def look_up(grams: Grams, features: WordIndex) -> Bags:
    links = features.find(grams.links.ravel()).reshape(grams.links.shape)
    parts = _known(grams.part_offsets, features.find(grams.parts))
    return Bags(grams.offsets, grams.words, links, *parts, len(features))


def shared_features(grams: Grams, authors: NDArray[np.int64], least: int) -> WordIndex:
    """Return the features that at least `least` authors used."""
    links = pl.Series("hash", grams.links.ravel()).value_counts().filter(pl.col("count") >= least)
    seen = pl.concat([links["hash"], pl.Series(grams.parts).unique()]).sort().to_numpy()
    users = _count_authors(look_up(grams, WordIndex(seen)), authors, np.argsort(authors))
    return WordIndex(seen[users >= least])


@njit(cache=True, nogil=True)
def _known(offsets: Any, columns: Any) -> tuple[Any, Any]:
    known_offsets, count = np.zeros_like(offsets), 0
    for word in range(len(offsets) - 1):
        for part in range(offsets[word], offsets[word + 1]):
            columns[count] = columns[part]
            count += columns[part] >= 0
        known_offsets[word + 1] = count
    return known_offsets, columns[:count]


@njit(cache=True, nogil=True, inline="always")
def workspace(bags: Bags) -> tuple[Any, Any]:
    return np.full(bags.width + 1, -1, np.int32), np.empty(bags.width + 1, np.uint32)


@njit(cache=True, nogil=True, inline="always")
def columns_of(bags: Bags, row: int, stamp: int, stamps: Any, found: Any) -> int:
    """Put the row's columns in `found`, but for those already given `stamp`; return how many."""
    count, stamps[-1] = 0, stamp
    for token in range(bags.offsets[row], bags.offsets[row + 1]):
        word = np.uint32(bags.words[token])
        for part in range(bags.part_offsets[word], bags.part_offsets[word + 1]):
            found[count] = column = np.uint32(bags.parts[np.uint64(part)])
            count += stamps[column] != stamp
            stamps[column] = stamp
        for link in range(3):
            found[count] = linked = bags.links[token, link]
            count += stamps[linked] != stamp
            stamps[linked] = stamp
    return count


@njit(cache=True, nogil=True, inline="always")
def feature_value(count: int) -> np.float32:
    """What each feature of a text with `count` of them is worth."""
    return np.float32(1 / np.sqrt(count + _IMAGINED_FEATURES))


@njit(cache=True, nogil=True, fastmath=True)
def times(bags: Bags, rows: Any, table: Any) -> Any:
    """Multiply the given rows by a table of shape (outputs, columns)."""
    product = np.empty((len(rows), len(table)), np.float32)
    stamps, found = workspace(bags)
    for at, row in enumerate(rows):
        count = columns_of(bags, row, at, stamps, found)
        for output in range(len(table)):
            total = np.float32(0)
            for i in range(count):
                total += table[output, found[i]]
            product[at, output] = total * feature_value(count)
    return product


@njit(cache=True, nogil=True)
def count_classes(bags: Bags, rows: Any, targets: Any) -> Any:
    """Return how many of the given rows of each class have each column; shape (columns, classes)."""
    counts = np.zeros((bags.width, targets.shape[1]), np.float32)
    stamps, found = workspace(bags)
    for row in rows:
        for i in range(columns_of(bags, row, row, stamps, found)):
            for label in range(targets.shape[1]):
                counts[found[i], label] += targets[row, label]
    return counts


@njit(cache=True, nogil=True)
def _count_authors(bags: Bags, authors: Any, by_author: Any) -> Any:
    users = np.zeros(bags.width, np.int32)
    stamps, found = workspace(bags)
    for row in by_author:
        for i in range(columns_of(bags, row, authors[row], stamps, found)):
            users[found[i]] += 1
    return users

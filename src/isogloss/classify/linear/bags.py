"""Texts as lists of a model's columns. The matrix is never built: a word is summed only once."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.classify.classifier import Floats
from isogloss.classify.linear.grams import Grams
from isogloss.compiled import kernel
from isogloss.text.word_index import WordIndex

_IMAGINED_FEATURES = 100  # so that a one-word post is not scored as if it were shouted


class Lists(NamedTuple):
    offsets: NDArray[np.int64]
    items: NDArray[np.uint32]


class Bags(NamedTuple):
    words: Lists  # each text's distinct words
    parts: Lists  # each word's columns
    links: Lists  # each text's columns for neighbouring words
    sizes: NDArray[np.int64]  # (texts,) how many columns that comes to
    values: Floats  # (texts,) what each of them is worth
    width: int


def look_up(grams: Grams, features: WordIndex) -> Bags:
    linked = np.concatenate([features.find(block) for block in grams.links()])
    links = Lists(*_known(3 * grams.offsets, linked))
    parts = Lists(*_known(grams.part_offsets, features.find(grams.parts)))
    *words, sizes = _once_each(grams.offsets, grams.words, np.diff(parts.offsets))
    sizes += np.diff(links.offsets)
    values = 1 / np.sqrt(sizes + _IMAGINED_FEATURES, dtype=np.float32)
    return Bags(Lists(*words), parts, links, sizes, values, len(features))


def shared_features(grams: Grams, authors: NDArray[np.int64], least: int) -> WordIndex:
    """Return the features that at least `least` authors used, commonest first for the cache."""
    links = pl.Series("hash", np.concatenate([*grams.links()])).value_counts()
    often = links.filter(pl.col("count") >= least)["hash"]
    seen = pl.concat([often, pl.Series(grams.parts).unique()]).sort().to_numpy()
    users = _count_authors(look_up(grams, WordIndex(seen)), authors, np.argsort(authors))
    return WordIndex(seen[np.argsort(-users, kind="stable")[: (users >= least).sum()]])


def times(bags: Bags, table: Floats) -> Floats:
    """Multiply the texts by a table of shape (columns, outputs)."""
    table = np.ascontiguousarray(table, np.float32)
    sums = _sums(*bags.words, _sums(*bags.parts, table)) + _sums(*bags.links, table)
    return np.asarray(sums * bags.values[:, None])


@kernel
def _known(offsets: Any, columns: Any) -> tuple[Any, Any]:
    known_offsets, count = np.zeros_like(offsets), 0
    for row in range(len(offsets) - 1):
        for column in columns[offsets[row] : offsets[row + 1]]:
            columns[count] = column
            count += column >= 0
        known_offsets[row + 1] = count
    return known_offsets, columns[:count].view(np.uint32)


@kernel
def _once_each(offsets: Any, words: Any, word_sizes: Any) -> tuple[Any, Any, Any]:
    kept, last_row = np.empty(len(words), np.uint32), np.full(len(word_sizes), -1, np.int32)
    kept_offsets, sizes, count = np.zeros_like(offsets), np.zeros(len(offsets) - 1, np.int64), 0
    for row in range(len(sizes)):
        for word in words[offsets[row] : offsets[row + 1]]:
            if last_row[word] != row:
                last_row[word], kept[count] = row, word
                sizes[row] += word_sizes[word]
                count += 1
        kept_offsets[row + 1] = count
    return kept_offsets, kept[:count], sizes


@kernel
def _sums(offsets: Any, items: Any, table: Any) -> Any:
    """Add up the listed rows of the table, four columns at a time to keep sums in registers."""
    sums, last = np.empty((len(offsets) - 1, table.shape[1]), np.float32), table.shape[1] - 1
    for row in range(len(sums)):
        for first in range(0, last + 1, 4):
            i, j = np.uint32(first), np.uint32(min(first + 1, last))
            k, m = np.uint32(min(first + 2, last)), np.uint32(min(first + 3, last))
            a = b = c = d = np.float32(0)
            for at in range(offsets[row], offsets[row + 1]):
                item = items[np.uint64(at)]
                a, b = a + table[item, i], b + table[item, j]
                c, d = c + table[item, k], d + table[item, m]
            sums[row, i], sums[row, j], sums[row, k], sums[row, m] = a, b, c, d
    return sums


@kernel
def columns_of(words: Lists, parts: Lists, links: Lists, row: int, found: Any) -> Any:
    """Return the text's columns, written in `found`."""
    count = np.uint64(0)
    for word in words.items[words.offsets[row] : words.offsets[row + 1]]:
        for at in range(parts.offsets[word], parts.offsets[word + 1]):
            found[count] = parts.items[np.uint64(at)]
            count += np.uint64(1)
    for at in range(links.offsets[row], links.offsets[row + 1]):
        found[count] = links.items[np.uint64(at)]
        count += np.uint64(1)
    return found[:count]


@kernel
def count_classes(bags: Bags, rows: Any, targets: Any) -> Any:
    """Count each column in the given rows of each class; shape (columns, classes)."""
    counts = np.zeros((bags.width, targets.shape[1]), np.float32)
    found = np.empty(bags.sizes.max(), np.uint32)
    for row in rows:
        columns = columns_of(bags.words, bags.parts, bags.links, row, found)
        for label, share in enumerate(targets[row]):
            for column in columns[: len(columns) * (share > 0)]:
                counts[column, label] += share
    return counts


@kernel
def _count_authors(bags: Bags, authors: Any, by_author: Any) -> Any:
    users, last_user = np.zeros(bags.width, np.int32), np.full(bags.width, -1, np.int32)
    found = np.empty(bags.sizes.max(), np.uint32)
    for row in by_author:
        for column in columns_of(bags.words, bags.parts, bags.links, row, found):
            users[column] += last_user[column] != authors[row]
            last_user[column] = authors[row]
    return users

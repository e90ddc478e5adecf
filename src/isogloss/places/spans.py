"""The runs of words in a string that are some place's name, and how each is written."""

import numpy as np
import polars as pl

from isogloss.places.columns import Array, Columns
from isogloss.places.gazetteer import Gazetteer, wider_names
from isogloss.places.lexicon import FREQUENCIES, frequencies
from isogloss.places.words import CAPITALS, COMMA, LOWER, list_spans


def named_spans(words: pl.DataFrame, gazetteer: Gazetteer) -> tuple[Columns, pl.Series, Columns]:
    """Return the spans, their keys, and the names that they match. `query` joins the two tables."""
    spans = list_spans(words)
    _, example, query = np.unique(
        spans["key"].hash().to_numpy(), return_index=True, return_inverse=True
    )
    keys = spans["key"].gather(example)
    names = gazetteer.look_up(keys)
    first, last = spans["first"].to_numpy(), spans["last"].to_numpy()
    # "Latin America" goes, and "America" with it. "South Africa" reaches outside "Africa".
    wider = keys.is_in(wider_names().implode()).to_numpy()[query]
    reach = np.full(words.height, -1)
    np.maximum.at(reach, first[wider], last[wider])
    is_name = np.bincount(names["query"], minlength=len(keys)) > 0
    kept = np.flatnonzero(is_name[query] & (np.maximum.accumulate(reach)[first] < last))
    kept = kept[np.argsort(first[kept], kind="stable")]
    # The first spans are the single words. Longer ones matter in Chinese and Japanese.
    is_name[query[: words.height]] = True
    of_keys = np.zeros((len(keys), len(FREQUENCIES)), dtype=np.float32)
    of_keys[is_name] = frequencies(keys.filter(is_name))
    of_words, whole = (
        dict(zip(FREQUENCIES, of_keys[rows].T, strict=True))
        for rows in (query[: words.height], query[kept])
    )
    described = _describe(words, of_words, first[kept], last[kept]) | {
        "query": query[kept],
        "ordinary_whole": np.maximum(whole["english_lower"], whole["world_lower"]),
        "titled_whole": np.maximum(whole["english_title"], whole["world_title"]),
    }
    return described, keys.gather(query[kept]), names


def _describe(words: pl.DataFrame, of_words: Columns, first: Array, last: Array) -> Columns:
    rows, case, before, after = (
        words[name].to_numpy() for name in ("row", "case", "before", "after")
    )
    row, length, counts = rows[first], last - first + 1, np.bincount(rows)
    stop = np.cumsum(counts)[row]
    start = stop - counts[row]
    others = np.maximum(counts[row] - length, 1)

    def running(values: Array) -> Array:
        return np.concatenate([[0], np.cumsum(values, dtype=np.float64)])

    breaks = running(before > COMMA)
    spans = {
        "row": row,
        "first": first,
        "last": last,
        "length": length,
        "row_length": counts[row],
        "mask": ((1 << length) - 1) << (first - start),  # a bit for each of the span's words
        "before": before[first],
        "after": after[last],
        "segment": breaks[first + 1] - breaks[start],
        **{name: np.minimum(values[first], values[last]) for name, values in of_words.items()},
    }
    ordinary = np.maximum(of_words["english_lower"], of_words["world_lower"])
    for name, values in (
        ("lower", case == LOWER),
        ("capitals", case == CAPITALS),
        ("ordinary", ordinary),
    ):
        sums = running(values)
        inside = sums[last + 1] - sums[first]
        spans[name] = inside / length
        spans[f"{name}_elsewhere"] = (sums[stop] - sums[start] - inside) / others
    return spans

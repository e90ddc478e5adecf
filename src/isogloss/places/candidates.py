"""The places that a string could name."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from isogloss.places.columns import Array, Columns, group_max, ranges, select
from isogloss.places.gazetteer import Gazetteer
from isogloss.places.qualifiers import IN_COUNTRY, link
from isogloss.places.spans import named_spans
from isogloss.places.words import split_words

# A name's lesser places are considered only when something qualifies them.
_NAMESAKES = 12
_FAME_GAP = 3.2
_VERY_COMMON = 0.8


@dataclass(frozen=True)
class Candidates:
    words: pl.Series  # of all the strings, end to end
    spans: Columns  # the runs of words that are some place's name
    keys: pl.Series  # of the spans
    table: Columns  # a row per span and place, in the order of the spans
    links: Columns  # `head` and `qualifier` (rows of `table`), and their `relation`


def find_candidates(strings: pl.Series, gazetteer: Gazetteer) -> Candidates:
    words = split_words(strings)
    spans, keys, names = named_spans(words, gazetteer)
    counts = np.bincount(names["query"])
    starts = np.cumsum(counts) - counts
    best = starts[names["query"]]
    names["rank"] = np.arange(len(best)) - best
    names["prominent"] = (names["rank"] < _NAMESAKES) & (
        names["fame"] > names["fame"][best] - _FAME_GAP
    )
    span, name = ranges(starts[spans["query"]], (starts + counts)[spans["query"]])
    table = {
        "span": span,
        "name": name,
        **{column: spans[column][span] for column in ("row", "first", "last")},
    }
    links = link(table, names)
    kept = _worth_weighing(table, spans, names, links)
    links = select(links, np.flatnonzero(kept[links["head"]] & kept[links["qualifier"]]))
    links |= {end: (np.cumsum(kept) - 1)[links[end]] for end in ("head", "qualifier")}
    table = select(table, np.flatnonzero(kept))
    return Candidates(words["word"], spans, keys, table | select(names, table["name"]), links)


def _worth_weighing(table: Columns, spans: Columns, names: Columns, links: Columns) -> Array:
    """Mark the candidates with any real chance, and add the share of the words each `explained`."""
    containing = links["relation"] <= IN_COUNTRY
    head, outer = links["head"][containing], links["qualifier"][containing]
    span, name = table["span"], table["name"]
    mask = spans["mask"][span]
    np.bitwise_or.at(mask, head, mask[outer])
    explained = (
        np.bitwise_count(mask).astype(np.float32) / spans["row_length"].astype(np.float32)[span]
    )
    table["explained"] = explained
    # Once "Paris, TX" is explained in full, only the likeliest other sense of each word matters.
    whole = explained == 1
    solved = group_max(table["row"], whole, int(table["row"].max(initial=0)) + 1)[table["row"]] > 0
    # Nor is "the" or "de" in a sentence any of its dozen lesser villages.
    ordinary = (
        (spans["ordinary"] >= _VERY_COMMON) & (spans["lower"] == 1) & (spans["row_length"] > 2)
    )
    kept = np.where(
        (solved & ~whole) | ordinary[span], names["rank"][name] == 0, names["prominent"][name]
    )
    qualified = head[~solved[head] | whole[head]]
    kept[qualified] = True
    kept[outer[kept[head] & (whole | ~solved)[head]]] = True
    return kept

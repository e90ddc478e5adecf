"""What the ranker knows about a candidate: its place, its name, and the words around it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.places import candidates as found
from isogloss.places.candidates import Candidates
from isogloss.places.gazetteer import Source
from isogloss.places.lexicon import FREQUENCIES
from isogloss.places.words import BREAK, COMMA, EDGE, GLUED, SPACE

Array = NDArray[Any]
Columns = dict[str, Array]


def describe(candidates: Candidates) -> NDArray[np.float32]:
    """Return the features, shape (features, candidates). Saved weights depend on their order."""
    own = {column.name: column.to_numpy() for column in candidates.table.drop("key")}
    spans = {column.name: column.to_numpy() for column in candidates.spans.drop("key")}
    links = {column.name: column.to_numpy() for column in candidates.links}
    spans["covered"] = _covered(own, spans)
    of_spans = np.array(list(_wording(spans, candidates.spans["key"])), dtype=np.float32)
    others = [*_place(own, spans), *_qualifiers(own, spans, links), *_fit(own, spans, links)]
    features = np.empty((len(of_spans) + len(others), len(own["span"])), dtype=np.float32)
    np.take(of_spans, own["span"], axis=1, out=features[: len(of_spans)], mode="clip")
    for row, values in zip(features[len(of_spans) :], others, strict=True):
        row[:] = values
    return features


def _most(groups: Array, values: Array, size: int) -> Array:
    """Return each group's largest value, or 0."""
    most = np.zeros(size, dtype=np.float32)
    np.maximum.at(most, groups, values.astype(np.float32))
    return most


def _covered(own: Columns, spans: Columns) -> Array:
    """Return the fame of the best longer name that each span is a part of, as York of New York."""
    exact = own["words"] == spans["length"][own["span"]]
    fame = _most(own["span"], own["fame"] * exact, len(spans["span"]))
    longer = spans["length"] > 1
    words = int(spans["last"].max()) + 2
    # Spans are contiguous, so one inside another shares a pair of neighbouring words with it.
    reaches_back, reaches_on = np.zeros(words, np.float32), np.zeros(words, np.float32)
    for step in range(1, 5):
        long = longer & (spans["length"] > step)
        np.maximum.at(reaches_back, spans["first"][long] + step, fame[long])
        np.maximum.at(reaches_on, spans["last"][long] - step, fame[long])
    return np.maximum(reaches_back[spans["first"]], reaches_on[spans["last"]])


def _wording(spans: Columns, keys: pl.Series) -> Iterator[Array]:
    letters = keys.str.len_chars().to_numpy()
    yield from (letters == 2, letters == 3, letters == 4, np.log(letters) - 1.5)
    for script in (r"^[a-z]", r"^\p{Arabic}", r"^[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]"):
        yield keys.str.contains(script).to_numpy()
    for name in (*FREQUENCIES, "ordinary_whole", "titled_whole", "lower", "capitals"):
        yield spans[name]
    yield from (spans[f"{name}_elsewhere"] for name in ("ordinary", "lower", "capitals"))
    yield 3 * (spans["english_lower"] - spans["english_title"])
    yield 3 * (spans["world_lower"] - spans["world_title"])
    for gaps in (spans["before"], spans["after"]):
        yield from (gaps == gap for gap in (GLUED, SPACE, COMMA, BREAK, EDGE))
    yield from (spans["length"] > 1, spans["length"] / spans["row_length"])
    yield from (np.log(spans["row_length"]), spans["segment"] > 1, spans["covered"] / 4)
    yield spans["length"] == spans["row_length"]


def _place(own: Columns, spans: Columns) -> Iterator[Array]:
    span, kind, size, count = own["span"], own["kind"], own["size"], len(spans["span"])
    yield from (size - 5, own["usage"])
    yield from (kind == each for each in range(len(found.KINDS)))
    yield from (own["source"] == source for source in Source)
    yield from (spans["length"][span] > own["words"], spans["length"][span] < own["words"])
    yield own["fame"] - _most(span, own["fame"], count)[span]
    yield np.maximum(spans["covered"][span] - own["fame"], -1)
    # "Madrid" is a city and the region around it. "Washington" is a city and a distant state.
    for rival in (found.TOWN, found.REGION):
        rivals = np.flatnonzero(kind == rival)[::-1]
        best = np.full(count, -1)
        best[span[rivals]] = rivals
        other = best[span]
        exists = (other >= 0) & (kind != rival)
        around = exists & (own["region"][other] == own["region"])
        yield from (around, around * (size[other] - size), (exists & ~around) * size[other] / 4)


def _qualifiers(own: Columns, spans: Columns, links: Columns) -> Iterator[Array]:
    """Describe the closest qualifier of each relation, and any area that contradicts the place."""
    count, span = len(own["span"]), own["span"]
    head, outer = links["head"], links["qualifier"]
    apart = np.where(
        own["first"][outer] > own["last"][head],
        own["first"][outer] - own["last"][head],
        own["first"][head] - own["last"][outer] + 0.5,
    )
    order = np.lexsort((outer, own["fame"][outer], spans["length"][span[outer]], -apart))
    ordinary = np.maximum(spans["english_lower"], spans["world_lower"]) * (1 - spans["capitals"])
    followed = np.zeros(count, dtype=bool)
    for relation in (found.NEARBY, found.IN_REGION, found.IN_COUNTRY):
        chosen = order[links["relation"][order] == relation]
        best = np.full(count, -1)
        best[head[chosen]] = chosen
        heads = np.flatnonzero(best >= 0)
        qualifier = outer[best[heads]]
        at, source = span[qualifier], own["source"][qualifier]
        followed[heads[apart[best[heads]] == 1]] = True
        for values in (
            True,
            apart[best[heads]] == 1,
            own["first"][qualifier] < own["first"][heads],
            spans["segment"][at] != spans["segment"][span[heads]],
            source == Source.MAIN,
            source == Source.CODE,
            (source == Source.CAPITALS) | (source == Source.INITIALS),
            source == Source.FLAG,
            ordinary[at],
            (spans["before"][at] >= COMMA) * 1.0 + (spans["after"][at] >= COMMA),
            spans["covered"][at] / 4,
            own["size"][qualifier] - 6,
        ):
            column = np.zeros(count, dtype=np.float32)
            column[heads] = values
            yield column
    for relation in (found.ECHO, found.COMPATRIOT):
        chosen = links["relation"] == relation
        fame = own["fame"][outer[chosen]] / 4 - ordinary[span[outer[chosen]]]
        yield _most(head[chosen], fame, count)
    area = (own["kind"] >= found.REGION) & (own["source"] != Source.FLAG)
    standing = area * (spans["after"][span] >= COMMA) * (1.5 - ordinary[span])
    starts_area = _most(own["first"], standing, int(own["last"].max()) + 2)
    yield starts_area[own["last"] + 1] * (spans["after"][span] <= COMMA) * ~followed


def _fit(own: Columns, spans: Columns, links: Columns) -> Iterator[Array]:
    """Compare the candidate with the string's others."""
    explained, row, span = own["explained"], own["row"], own["span"]
    rows, count = int(row.max()) + 1, len(span)
    yield from (explained, explained == 1, explained - _most(row, explained, rows)[row])
    yield explained - _most(span, explained, len(spans["span"]))[span]
    ordinary = np.maximum(spans["english_lower"] - spans["english_title"], 0)[span]
    named = own["fame"] / 4 - 3 * ordinary
    yield named - _most(row, named * (own["source"] != Source.FLAG), rows)[row]
    segment = spans["segment"][span]
    opening = _most(row, named * (segment == 1), rows)[row]
    rival = np.where(segment == 1, _most(row, named * (segment > 1), rows)[row], opening)
    yield from (rival, rival > 1.4, (rival > 1.4) * (named - 1.5))
    containing = links["relation"] <= found.IN_COUNTRY
    head, outer = links["head"][containing], links["qualifier"][containing]
    yield _most(outer, named[head], count)
    yield _most(outer, named[head] * (own["last"][head] + 1 == own["first"][outer]), count)

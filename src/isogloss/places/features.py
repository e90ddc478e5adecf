"""What the ranker knows about a candidate: its place, its name, and the words around it."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.places.candidates import Candidates
from isogloss.places.columns import Array, Columns, group_max
from isogloss.places.gazetteer import KINDS, REGION, TOWN, Source
from isogloss.places.lexicon import FREQUENCIES
from isogloss.places.qualifiers import COMPATRIOT, ECHO, IN_COUNTRY, IN_REGION, NEARBY
from isogloss.places.words import BREAK, COMMA, EDGE, GLUED, SPACE
from isogloss.places.writing import ARABIC, EAST_ASIAN, LATIN, script_of


def describe(candidates: Candidates) -> NDArray[np.float32]:
    """Return the features, shape (features, candidates). Saved weights depend on their order."""
    own, links = candidates.table, candidates.links
    spans = candidates.spans | {
        "covered": _covered(own, candidates.spans),
        "script": script_of(candidates.keys),
    }
    of_spans = np.array(list(_wording(spans, candidates.keys)), dtype=np.float32)
    others = [*_place(own, spans), *_qualifiers(own, spans, links), *_fit(own, spans, links)]
    features = np.empty((len(of_spans) + len(others), len(own["span"])), dtype=np.float32)
    np.take(of_spans, own["span"], axis=1, out=features[: len(of_spans)], mode="clip")
    for row, values in zip(features[len(of_spans) :], others, strict=True):
        row[:] = values
    return features


def _covered(own: Columns, spans: Columns) -> Array:
    """Return the fame of the best longer name that each span is a part of, as York of New York."""
    exact = own["words"] == spans["length"][own["span"]]
    fame = group_max(own["span"], own["fame"] * exact, len(spans["row"]))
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
    yield from (spans["script"] == script for script in (LATIN, ARABIC, EAST_ASIAN))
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
    span, kind, size, count = own["span"], own["kind"], own["size"], len(spans["row"])
    script = spans["script"][span]
    yield from (size - 5, own["usage"], (script != LATIN) & (script != own["script"]))
    yield from (kind == each for each in range(len(KINDS)))
    yield from (own["source"] == source for source in Source)
    yield from (spans["length"][span] > own["words"], spans["length"][span] < own["words"])
    yield own["fame"] - group_max(span, own["fame"], count)[span]
    yield np.maximum(spans["covered"][span] - own["fame"], -1)
    # "Madrid" is a city and the region around it. "Washington" is a city and a distant state.
    for rival in (TOWN, REGION):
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
    merit = own["fame"][outer] / 16 + spans["length"][span[outer]] - 64 * apart
    order = np.argsort(merit, kind="stable")
    ordinary = np.maximum(spans["english_lower"], spans["world_lower"]) * (1 - spans["capitals"])
    followed = np.zeros(count, dtype=bool)
    for relation in (NEARBY, IN_REGION, IN_COUNTRY):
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
    for relation in (ECHO, COMPATRIOT):
        chosen = links["relation"] == relation
        fame = own["fame"][outer[chosen]] / 4 - ordinary[span[outer[chosen]]]
        yield group_max(head[chosen], fame, count)
    area = (own["kind"] >= REGION) & (own["source"] != Source.FLAG)
    standing = area * (spans["after"][span] >= COMMA) * (1.5 - ordinary[span])
    starts_area = group_max(own["first"], standing, int(own["last"].max()) + 2)
    yield starts_area[own["last"] + 1] * (spans["after"][span] <= COMMA) * ~followed


def _fit(own: Columns, spans: Columns, links: Columns) -> Iterator[Array]:
    """Compare the candidate with the string's others."""
    explained, row, span = own["explained"], own["row"], own["span"]
    rows, count = int(row.max()) + 1, len(span)
    yield from (explained, explained == 1, explained - group_max(row, explained, rows)[row])
    yield explained - group_max(span, explained, len(spans["row"]))[span]
    ordinary = np.maximum(spans["english_lower"] - spans["english_title"], 0)[span]
    named = own["fame"] / 4 - 3 * ordinary
    yield named - group_max(row, named * (own["source"] != Source.FLAG), rows)[row]
    segment = spans["segment"][span]
    opening = group_max(row, named * (segment == 1), rows)[row]
    rival = np.where(segment == 1, group_max(row, named * (segment > 1), rows)[row], opening)
    yield from (rival, rival > 1.4, (rival > 1.4) * (named - 1.5))
    containing = links["relation"] <= IN_COUNTRY
    head, outer = links["head"][containing], links["qualifier"][containing]
    yield group_max(outer, named[head], count)
    yield group_max(outer, named[head] * (own["last"][head] + 1 == own["first"][outer]), count)

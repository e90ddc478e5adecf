"""Which places in one string bear on each other, as Ontario does on one of the Londons."""

import numpy as np

from isogloss.places.columns import Array, Columns, ranges
from isogloss.places.distance import distance_km
from isogloss.places.gazetteer import COUNTRY, REGION, TOWN

# The qualifier is the head's surroundings, region or country, or names the same place again, or is
# merely in the same country.
NEARBY, IN_REGION, IN_COUNTRY, ECHO, COMPATRIOT = range(5)

_QUALIFYING_TOWN_SIZE = 4.7


def link(table: Columns, names: Columns) -> Columns:
    """Return `head` and `qualifier` (rows of `table`), and their `relation`.

    `table` has `row`, `span`, `first`, `last` and `name`, which is a row of `names`.
    """
    name = table["name"]
    qualifies = (names["kind"] != TOWN) | (
        names["prominent"] & (names["size"] >= _QUALIFYING_TOWN_SIZE)
    )
    group = table["row"].astype(np.int64) * 256 + names["country"][name]
    qualifiers = np.flatnonzero(qualifies[name])
    qualifiers = qualifiers[np.argsort(group[qualifiers], kind="stable")]
    groups, spans = group[qualifiers], table["span"][qualifiers]
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    stops = np.append(starts[1:], len(groups))[: len(starts)]
    run_of_group = np.full(int(group.max(initial=0)) + 1, -1, dtype=np.int32)
    run_of_group[groups[starts]] = np.arange(len(starts))
    heads = np.flatnonzero(run_of_group[group] >= 0)
    run = run_of_group[group[heads]]
    # Most candidates share their country only with other senses of their own words.
    span = table["span"][heads]
    others = (spans[starts][run] != span) | (spans[stops - 1][run] != span)
    found, at = ranges(starts[run[others]], stops[run[others]])
    head, outer = heads[others][found], qualifiers[at]
    apart = (table["last"][head] < table["first"][outer]) | (
        table["first"][head] > table["last"][outer]
    )
    head, outer = head[apart], outer[apart]
    return {"head": head, "qualifier": outer, "relation": _relation(names, name[head], name[outer])}


def _relation(names: Columns, head: Array, outer: Array) -> Array:
    kind, outer_kind, size = names["kind"][head], names["kind"][outer], names["size"]
    near = (outer_kind < REGION) & (kind <= outer_kind) & (size[head] < size[outer])
    inner, around = head[near], outer[near]
    lat, lon = names["lat"], names["lon"]
    reach_km = 25 + 10 ** (size[around] / 2) / np.where(outer_kind[near] == TOWN, 80, 15)
    near[near.copy()] = distance_km(lat[inner], lon[inner], lat[around], lon[around]) < reach_km
    in_region = (
        (outer_kind == REGION) & (kind < REGION) & (names["region"][head] == names["region"][outer])
    )
    same = names["place"][head] == names["place"][outer]
    return np.select(
        [same, outer_kind == COUNTRY, in_region, near],
        [ECHO, IN_COUNTRY, IN_REGION, NEARBY],
        COMPATRIOT,
    )

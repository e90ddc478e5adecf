"""The places that a string could name, and which of them qualify each other."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.places.atlas import load_atlas
from isogloss.places.distance import distance_km
from isogloss.places.gazetteer import Source, look_up, wider_names
from isogloss.places.lexicon import FREQUENCIES, with_frequencies
from isogloss.places.usage import log_usage
from isogloss.places.words import CAPITALS, COMMA, LOWER, list_spans, split_words

KINDS = ("town", "district", "region", "country")
TOWN, DISTRICT, REGION, COUNTRY = range(4)
# How a qualifier bears on a place: as its surroundings, region or country, by naming the same
# place again, or merely by being in the same country.
NEARBY, IN_REGION, IN_COUNTRY, ECHO, COMPATRIOT = range(5)

# Beyond these, a name's smaller places are considered only when something qualifies them.
_NAMESAKES = 12
_QUALIFYING_TOWN_SIZE = 4.7


@dataclass(frozen=True)
class Candidates:
    words: pl.DataFrame  # see split_words
    spans: pl.DataFrame  # the runs of words that are some place's name
    table: pl.DataFrame  # a row per span and place, in the order of the spans
    links: pl.DataFrame  # `head` and `qualifier` (rows of `table`), and their `relation`


def find_candidates(strings: pl.Series, learned_names: pl.DataFrame) -> Candidates:
    words = split_words(strings)
    spans = _without_wider_places(list_spans(words), words.height)
    names = _named_places(spans["key"], learned_names)
    spans = _describe(spans.join(names, on="key", how="semi").sort("first", "last"), words)
    table = spans.select("span", "row", "first", "last", "key").join(
        names, on="key", maintain_order="left_right"
    )
    links = _link(table)
    kept = table["rank"].to_numpy() < _NAMESAKES
    kept[links.filter(pl.col("relation") <= IN_COUNTRY)["head"]] = True
    links = links.filter(kept[links["head"]] & kept[links["qualifier"]])
    renumber = pl.Series(np.cumsum(kept) - 1, dtype=pl.UInt32, strict=False)
    links = links.with_columns(
        renumber.gather(links[end]).alias(end) for end in ("head", "qualifier")
    )
    table = table.filter(kept)
    return Candidates(
        words, spans, table.with_columns(explained=_explained(table, spans, links)), links
    )


def _explained(table: pl.DataFrame, spans: pl.DataFrame, links: pl.DataFrame) -> NDArray[Any]:
    """Return the share of the string's words that each candidate and its qualifiers account for."""
    span = table["span"].to_numpy()
    mask = spans["mask"].to_numpy()[span]
    containing = links.filter(pl.col("relation") <= IN_COUNTRY)
    np.bitwise_or.at(mask, containing["head"].to_numpy(), mask[containing["qualifier"]])
    return np.asarray(np.bitwise_count(mask) / spans["row_length"].to_numpy()[span])


def _without_wider_places(spans: pl.DataFrame, words: int) -> pl.DataFrame:
    """Drop "Latin America", and with it "America". "South Africa" reaches outside "Africa"."""
    wider = spans.filter(pl.col("key").is_in(wider_names().implode()))
    reach = np.full(words, -1)
    np.maximum.at(reach, wider["first"].to_numpy(), wider["last"].to_numpy())
    return spans.filter(np.maximum.accumulate(reach)[spans["first"]] < spans["last"].to_numpy())


def _named_places(keys: pl.Series, learned_names: pl.DataFrame) -> pl.DataFrame:
    names = pl.concat([learned_names, look_up(keys)]).unique(["key", "place"], keep="first")
    # Always the bundled regions: people write "Texas" whatever areas the analyst has drawn.
    places = (
        load_atlas()
        .places[names["place"]]
        .select(
            pl.col("kind").cast(pl.Enum(KINDS)).to_physical().cast(pl.Int8),
            pl.col("country", "region").rank("dense").fill_null(0).cast(pl.UInt16),
            pl.col("lat", "lon").cast(pl.Float32),
            size=pl.col("population").clip(200).log10().cast(pl.Float32),
            usage=log_usage(pl.col("country")).cast(pl.Float32),
        )
    )
    direct = pl.col("source").is_in([Source.MAIN, Source.LEARNED])
    fame = pl.col("size") + pl.col("usage") / 2 + direct.cast(pl.Float32)
    return (
        names.hstack(places)
        .with_columns(fame=fame)
        .sort("key", -pl.col("fame"), "place")
        .with_columns(rank=pl.int_range(pl.len(), dtype=pl.UInt16).over("key"))
    )


def _describe(spans: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    """Add each span's row, edges, case and frequencies, and `mask`: a bit for each of its words."""
    words = with_frequencies(words, "word")
    first, last = spans["first"].to_numpy(), spans["last"].to_numpy()
    rows = words["row"].to_numpy()
    start, stop = np.searchsorted(rows, rows[first]), np.searchsorted(rows, rows[first], "right")

    def total(values: pl.Series, begin: NDArray[Any], end: NDArray[Any]) -> NDArray[Any]:
        sums = np.concatenate([[0], np.cumsum(values.to_numpy(), dtype=np.float64)])
        return np.asarray(sums[end] - sums[begin], dtype=np.float32)

    def elsewhere(values: pl.Series) -> NDArray[Any]:
        return np.asarray(total(values, start, stop) - total(values, first, last + 1)) / others

    length = last - first + 1
    others = np.maximum(stop - start - length, 1)
    frequencies = words.select(FREQUENCIES).to_numpy()
    rarest = np.minimum(frequencies[first], frequencies[last])
    # Chinese and Japanese words are several characters long, and so are spans here.
    whole = with_frequencies(spans.select("key"), "key")
    ordinary = pl.max_horizontal("english_lower", "world_lower")
    return spans.with_row_index("span").with_columns(
        *pl.DataFrame(rarest, schema=FREQUENCIES, orient="row"),
        row=rows[first],
        length=length,
        row_length=stop - start,
        position=first - start,
        mask=((1 << length) - 1) << (first - start),
        before=words["before"].gather(first),
        after=words["after"].gather(last),
        segment=total(words["before"] > COMMA, start, first + 1),
        lower=total(words["case"] == LOWER, first, last + 1) / length,
        capitals=total(words["case"] == CAPITALS, first, last + 1) / length,
        lower_elsewhere=elsewhere(words["case"] == LOWER),
        capitals_elsewhere=elsewhere(words["case"] == CAPITALS),
        ordinary_elsewhere=elsewhere(words.select(ordinary).to_series()),
        ordinary_whole=whole.select(ordinary).to_series(),
        titled_whole=whole.select(pl.max_horizontal("english_title", "world_title")).to_series(),
    )


def _link(table: pl.DataFrame) -> pl.DataFrame:
    kind, size, place = pl.col("kind"), pl.col("size"), pl.col("place")
    heads = table.select(
        "row", "country", "region", "first", "last", "kind", "size", "place", "lat", "lon"
    ).with_row_index("head")
    qualifiers = heads.filter((kind != TOWN) | (size >= _QUALIFYING_TOWN_SIZE))
    pairs = heads.join(qualifiers, on=["row", "country"], suffix="_q").filter(
        (pl.col("last") < pl.col("first_q")) | (pl.col("first") > pl.col("last_q"))
    )
    km = distance_km(pairs["lat"], pairs["lon"], pairs["lat_q"], pairs["lon_q"])
    outer = pl.col("kind_q")
    reach_km = 25 + 10 ** (pl.col("size_q") / 2) / pl.when(outer == TOWN).then(80).otherwise(15)
    relation = (
        pl.when(place == pl.col("place_q"))
        .then(ECHO)
        .when(outer == COUNTRY)
        .then(IN_COUNTRY)
        .when(outer == REGION, kind < REGION, pl.col("region") == pl.col("region_q"))
        .then(IN_REGION)
        .when(outer < REGION, kind <= outer, size < pl.col("size_q"), pl.col("km") < reach_km)
        .then(NEARBY)
        .otherwise(COMPATRIOT)
    )
    return pairs.with_columns(km=km).select("head", qualifier="head_q", relation=relation)

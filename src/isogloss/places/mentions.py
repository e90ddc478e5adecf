"""Finding place names in posts."""

from functools import cache

import polars as pl
from scipy.special import expit

from isogloss.places.atlas import DATA, Atlas, load_atlas
from isogloss.places.gazetteer import bundled_gazetteer
from isogloss.places.mention_features import describe_mentions
from isogloss.places.name_index import name_index
from isogloss.places.network import Network
from isogloss.places.profiles import PLAUSIBLE
from isogloss.places.ranker import profile_ranker
from isogloss.places.readings import as_readings
from isogloss.text.tokens import Tokens

MENTION_NETWORK = DATA / "mentions"
_LEAST_CHANCE = 0.2


def find_mentions(tokens: Tokens, atlas: Atlas) -> pl.DataFrame:
    """Return the readings of each mention, with its first token as `mention` and its `length`.

    `row` is the post. A mention's weights sum to the probability that it names a place.
    """
    spans, places = possible_mentions(tokens)
    features, cues = describe_mentions(tokens, spans)
    chance = expit(_network().score(features) + _network().cue_scores(cues))
    likely = spans.with_columns(chance=chance).filter(chance >= _LEAST_CHANCE)
    return mention_readings(likely, places, atlas)


def possible_mentions(tokens: Tokens) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the spans that spell some place's name, and the places of each `spelling`."""
    spans = name_index().scan(tokens)
    spans = spans.with_columns(row=pl.Series(tokens.rows[spans["mention"]], dtype=pl.UInt32))
    return read_spans(tokens, _join_qualifiers(tokens, spans))


def read_spans(tokens: Tokens, spans: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Read the characters `start` to `end` of each span's `row` as if they were a profile."""
    written = tokens.slices(spans["row"], spans["start"], spans["end"])
    spellings = written.unique(maintain_order=True)
    places = profile_ranker().rank(spellings, 1e-4)
    weight = pl.col("weight")
    places = places.select(
        "place",
        spelling=spellings.gather(places["row"]),
        share=weight / weight.sum().over("row"),
        alone=weight.sum().over("row"),
    )
    best = places.unique("spelling", keep="first")
    return spans.with_columns(spelling=written).join(
        best, on="spelling", maintain_order="left"
    ), places


def mention_readings(spans: pl.DataFrame, places: pl.DataFrame, atlas: Atlas) -> pl.DataFrame:
    found = (
        spans.select("row", "spelling", "chance", "mention", "length")
        .join(places, on="spelling", maintain_order="left_right")
        .select(
            "row",
            "place",
            pl.col("mention").cast(pl.UInt32),
            pl.col("length").cast(pl.UInt8),
            weight=pl.col("share") * pl.col("chance"),
        )
    )
    return as_readings(found.filter(pl.col("weight") >= PLAUSIBLE), atlas)


def _join_qualifiers(tokens: Tokens, spans: pl.DataFrame) -> pl.DataFrame:
    """Make one span of "Paris, TX", but not of "Paris, Rome"."""
    following = (
        pl.col("row", "key", "start", "end", "mention", "length").shift(-1).name.prefix("next_")
    )
    spans = spans.with_columns(following).with_row_index()
    close = spans.filter(
        pl.col("row") == pl.col("next_row"), pl.col("next_start") - pl.col("end") <= 2
    )
    gap = tokens.slices(close["row"], close["end"], close["next_start"].clip(close["end"]))
    # Without a comma, "George Washington" is more likely a person than that state's town.
    plain = pl.col("famous") | (pl.col("next_key").str.len_chars() <= 3)
    close = close.filter(gap.str.contains("^[,،] ?$") | (plain & gap.is_in(["", " "])))
    heads = close.join(_containing(close), on=["key", "next_key"], how="semi")["index"]
    # In "Paris, Texas, USA" the first two join, and the third stands alone.
    is_head = pl.col("index").is_in(heads.implode())
    is_head &= ~is_head.shift(fill_value=False)
    length = pl.col("next_mention") + pl.col("next_length") - pl.col("mention")
    return spans.with_columns(
        qualified=is_head,
        end=pl.when(is_head).then("next_end").otherwise("end"),
        length=pl.when(is_head).then(length).otherwise("length"),
    ).filter(~pl.col("qualified").shift(fill_value=False))


def _containing(pairs: pl.DataFrame) -> pl.DataFrame:
    """Return the pairs of keys where a place of the first name lies in an area of the second."""
    keys = pl.concat([pairs["key"], pairs["next_key"]]).unique()
    names = bundled_gazetteer().look_up(keys)
    places = load_atlas().places[names["place"]].with_columns(keys.gather(names["query"]))
    areas = places.filter(pl.col("kind").is_in(["region", "country"]))
    return (
        pairs.select("key", "next_key")
        .unique()
        .join(places.filter(pl.col("kind") != "country"), on="key")
        .join(areas, left_on=["next_key", "country"], right_on=["key", "country"], suffix="_outer")
        .filter((pl.col("kind_outer") == "country") | (pl.col("region") == pl.col("region_outer")))
    )


@cache
def _network() -> Network:
    return Network.read(MENTION_NETWORK)

"""The words of topics and regions, as the page holds them."""

from typing import Any

import polars as pl

from isogloss.estimate.results import Results
from isogloss.report.cells import Axes
from isogloss.report.names import Names, shown
from isogloss.report.room import Room

_WORD_LENGTH = 40
_LISTED = 12
_IN_CLOUD = 30


def topics(table: pl.DataFrame, names: Names) -> list[dict[str, Any]]:
    return [
        {"code": str(topic), "name": names.topics[str(topic)], "words": _words(words)}
        for topic, words in table.select("topic", "words").rows()
    ]


def topic_words(results: Results, room: Room) -> list[Any]:
    """Return each topic's (word, weight) pairs."""
    if results.topic_words is None:
        return []
    clouds = (_weighted(results.topic_words.filter(topic=t)) for t in results.topics["topic"])
    return room.take(clouds, 0.05, "word clouds for the first {} topics only")


def topic_history(history: pl.DataFrame | None, axes: Axes, room: Room) -> list[Any]:
    """Return each topic's (period, words, entered, left) rows."""
    if history is None:
        return []
    table = (
        axes.number(history.filter(pl.col("words") != ""))
        .sort("period")
        .select("topic", "period", "words", "entered", "left")
    )
    histories = (
        [[period, *map(_words, lists)] for _, period, *lists in table.filter(topic=topic).rows()]
        for topic in range(1, len(axes.topic))
    )
    return room.take(histories, 0.12, "changing words for the first {} topics only")


def region_words(words: pl.DataFrame | None, axes: Axes, room: Room) -> dict[str, Any]:
    """Return (region, its weighted words) pairs, and the last region that could have one."""
    groups = [] if words is None else axes.number(words).sort("region").partition_by("region")
    lists = ([group["region"][0], _weighted(group)] for group in groups)
    kept = room.take(lists, 0.05, "own words for {} regions only")
    reach = groups[len(kept)]["region"][0] - 1 if len(kept) < len(groups) else len(axes.region)
    return {"regionWords": kept, "wordsReach": reach}


def _words(joined: str | None) -> list[str]:
    return [shown(word, _WORD_LENGTH) for word in (joined or "").split()[:_LISTED]]


def _weighted(words: pl.DataFrame) -> list[list[Any]]:
    top = words.sort("weight", "word", descending=[True, False]).head(_IN_CLOUD)
    pairs = top.select("word", pl.col("weight").cast(pl.Float64).round_sig_figs(3)).rows()
    return [[shown(word, _WORD_LENGTH), weight] for word, weight in pairs]

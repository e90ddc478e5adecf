"""The report's opening sentences. Each claims only what the published intervals support."""

import polars as pl
from markupsafe import Markup

from isogloss.estimate.results import Results
from isogloss.estimate.rows import ALL
from isogloss.report import changes
from isogloss.report.claims import Row, leaders, listed, named, outliers, percent, quoted, ranged
from isogloss.report.names import DIALECTS, NOT_PLACES, Names
from isogloss.tasks.locate.whereabouts import ELSEWHERE, UNKNOWN

_LEAST_MOOD_GAP = 0.04
_LEAST_TOPIC_RATIO = 1.5
_MANY = 0.1
_UNPLACED = {
    ELSEWHERE: "Another {} are outside these regions.",
    UNKNOWN: "For {} there is no evidence of place.",
}


def findings(results: Results, names: Names) -> list[tuple[str, Markup]]:
    """Return a heading and a few sentences for each subject on which there is something to say."""
    totals = results.estimates.drop_nulls("authors").filter(period=ALL)
    overall = totals.filter(region=ALL)
    places = totals.filter(~pl.col("region").is_in(list(NOT_PLACES)), pl.col("authors") > 0)
    regions = places.filter(topic=ALL)
    people, everyone = results.run["counts"], results.run["authors"]
    subjects: dict[str, list[str | None]] = {
        "Alerts": [changes.alerts(results, names)],
        "Places": [_largest(regions, names, people, everyone), _unplaced(totals, everyone)],
        "Topics": [_topics(overall, names, people), _local_topic(places, overall, names, people)],
        "Mood": [_mood(overall), _local_mood(regions, overall, names)],
        "Over time": [changes.volume(results, names), changes.mood(results, names)],
        "Comparison": [changes.outside(results, names)],
        "Dialects": [_dialects(results.dialects, people)],
        "Accuracy": [_accuracy(results)],
    }
    said = {label: Markup(" ").join(filter(None, parts)) for label, parts in subjects.items()}
    return [(label, sentences) for label, sentences in said.items() if sentences]


def _largest(places: pl.DataFrame, names: Names, people: str, everyone: int) -> Markup:
    def each(rows: list[Row]) -> Markup:
        shares = [ranged(row, "authors", everyone) for row in rows]
        where = [named(names.regions[row["region"]]) for row in rows]
        return listed([name + " with " + share for name, share in zip(where, shares, strict=True)])

    top, is_clear = leaders(places, "authors")
    if not top:
        return Markup("No region has enough located {} to publish.").format(people)
    if not is_clear:
        return Markup("No region clearly leads. Among the largest are {}.").format(each(top))
    rest = places.filter(~pl.col("region").is_in([row["region"] for row in top]))
    next_up, is_next = leaders(rest, "authors")
    then = ", ahead of " + each(next_up) if next_up and is_next and len(top) == 1 else ""
    return Markup("The most {} are in {}{}.").format(people, each(top), then)


def _unplaced(totals: pl.DataFrame, everyone: int) -> str:
    counts = dict(totals.filter(topic=ALL).select("region", "authors").rows())
    shares = {said: counts.get(region, 0) / everyone for region, said in _UNPLACED.items()}
    return " ".join(said.format(percent(share)) for said, share in shares.items() if share >= _MANY)


def _topics(overall: pl.DataFrame, names: Names, people: str) -> Markup | None:
    top, is_clear = leaders(overall.filter(pl.col("topic") != ALL), "share")
    if not top:
        return None
    each = [
        Markup("{} at {}").format(quoted(names.topics[row["topic"]]), ranged(row, "share"))
        for row in top
    ]
    opening = "The most widespread topic is" if len(top) == 1 else "The most widespread topics are"
    opening = opening if is_clear else "No topic clearly leads. Among the most widespread are"
    return Markup("{} {} of {}.").format(opening, listed(each), people)


def _local_topic(
    places: pl.DataFrame, overall: pl.DataFrame, names: Names, people: str
) -> Markup | None:
    found = outliers(places.filter(pl.col("topic") != ALL), overall, "share")
    found = found.filter(pl.col("share") >= _LEAST_TOPIC_RATIO * pl.col("overall"))
    if found.is_empty():
        return None
    row = found.row(0, named=True)
    return Markup("In {}, {} reaches {} of {}, against {} overall.").format(
        named(names.regions[row["region"]]),
        quoted(names.topics[row["topic"]]),
        ranged(row, "share"),
        people,
        percent(row["overall"]),
    )


def _mood(overall: pl.DataFrame) -> Markup | None:
    scored = overall.filter(topic=ALL).drop_nulls("positive")
    if scored.is_empty():
        return None
    row = scored.row(0, named=True)
    if row["positive_low"] > row["negative_high"]:
        leaning = "is more positive than negative"
    elif row["negative_low"] > row["positive_high"]:
        leaning = "is more negative than positive"
    else:
        leaning = "leans clearly neither way"
    positive, negative = ranged(row, "positive"), ranged(row, "negative")
    return Markup("The mood {}: {} positive and {} negative. The rest is neutral.").format(
        leaning, positive, negative
    )


def _local_mood(places: pl.DataFrame, overall: pl.DataFrame, names: Names) -> Markup | None:
    sentences = []
    for mood in ("negative", "positive"):
        found = outliers(places, overall, mood).filter(pl.col("gap") >= _LEAST_MOOD_GAP)
        for row in found.head(1).to_dicts():
            where = named(names.regions[row["region"]])
            sentence = Markup("{} is more {} than the whole, at {}.")
            sentences.append(sentence.format(where, mood, ranged(row, mood)))
    return Markup(" ").join(sentences)


def _dialects(dialects: pl.DataFrame | None, people: str) -> Markup | None:
    top, is_clear = (
        ([], False) if dialects is None else leaders(dialects.filter(region=ALL), "share")
    )
    if not top or not is_clear:
        return None
    each = [
        named(DIALECTS.get(row["dialect"]) or row["dialect"]) + " at " + ranged(row, "share")
        for row in top
    ]
    who = "those who write" if people == "authors" else people
    verb = "variety is" if len(top) == 1 else "varieties are"
    return Markup("Among {} in Arabic, the commonest {} {}.").format(who, verb, listed(each))


def _accuracy(results: Results) -> Markup | None:
    held_out, people = results.run["locator"]["held_out"], results.run["counts"]
    if not held_out or results.run["settings"].get("location_rule") == "paper":
        return None
    figures = held_out["by_source"]["all"]
    return Markup(
        "Where a home has to be inferred, the likeliest region is right for {} of held-out {}; "
        "always guessing the commonest would get {}."
    ).format(ranged(figures, "region_accuracy"), people, percent(figures["commonest_region_share"]))

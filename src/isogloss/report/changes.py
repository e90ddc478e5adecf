"""The opening sentences on what changed over time."""

import polars as pl
from markupsafe import Markup

from isogloss.estimate.results import Results
from isogloss.estimate.rows import ALL
from isogloss.report.claims import FALSE_DISCOVERIES, Row, is_above, named, percent, quoted
from isogloss.report.names import Names, shown

_MOOD_DROP = "Mood dropped {where} {when}: positive less negative was {value} points{usual}."
_VOLUME_SURGE = "Volume surged {where} {when}, to {value} {people}{usual}."
_TOPIC_SURGE = "{topic} surged {where} {when}, to {value} of {people}{usual}."
_ALERTS_TOLD = 2
_STEADY = 1.25  # the largest period over the smallest
_PEAK = 1.25  # the largest period over the median
_LEAST_MOOD_CHANGE = 0.03


def ranked_alerts(alerts: pl.DataFrame, estimates: pl.DataFrame) -> pl.DataFrame:
    """Put the clearest first, and among equals those that concern the most people."""
    keys, has_usual = ["region", "period", "topic"], pl.col("expected").is_not_null()
    is_overall = pl.col("region") == ALL
    # Where a region moved at the same time, it says more than the whole does.
    is_echo = is_overall & (~is_overall & has_usual).any().over("kind", "period", "topic")
    sized = alerts.join(estimates.select(*keys, "authors"), on=keys, how="left")
    return sized.sort("q", is_echo, ~has_usual, -pl.col("authors"), *keys, "kind")


def alerts(results: Results, names: Names) -> Markup | None:
    """Tell the first alerts of different kinds."""
    if results.alerts is None or results.alerts.is_empty():
        return None
    ranked = ranked_alerts(results.alerts, results.estimates)
    first = ranked.unique("kind", keep="first", maintain_order=True)[:_ALERTS_TOLD]
    told = [_alert(row, names, results.run["counts"]) for row in first.to_dicts()]
    more = [f"There are {ranked.height:,} alerts in all."] * (ranked.height > len(told))
    return Markup(" ").join([Markup("<br>").join(told), *more])


def _alert(row: Row, names: Names, people: str) -> Markup:
    sentence, write = {
        "mood_drop": (_MOOD_DROP, _net),
        "volume_surge": (_VOLUME_SURGE, "{:,.0f}".format),
        "topic_surge": (_TOPIC_SURGE, percent),
    }[row["kind"]]
    return Markup(sentence).format(
        topic=quoted(names.topics[row["topic"]]),
        where="overall" if row["region"] == ALL else "in " + named(names.regions[row["region"]]),
        when=names.during(row["period"]),
        usual="" if row["expected"] is None else f", against a usual {write(row['expected'])}",
        value=write(row["value"]),
        people=people,
    )


def _net(mood: float) -> str:
    return f"{100 * mood:+.0f}".replace("-", "−")


def _whole_periods(results: Results) -> pl.DataFrame:
    """A period that is only partly covered cannot be compared with the others."""
    everyone = results.estimates.filter(pl.col("period") != ALL, region=ALL, topic=ALL)
    return everyone.filter(pl.col("note").is_null()).drop_nulls("authors")


def volume(results: Results, names: Names) -> str | None:
    periods, people = _whole_periods(results), results.run["counts"]
    if periods.height < 3:
        return None
    counts = periods["authors"].to_numpy()
    least, usual, most = counts.min(), periods.select(pl.median("authors")).item(), counts.max()
    is_complete = periods.height == results.calendar.periods["note"].null_count()
    if most <= _STEADY * least and is_complete:
        return f"Volume was steady, at {least:,.0f} to {most:,.0f} {people} a {names.unit}."
    if most < max(_PEAK * usual, usual + 4 * usual**0.5):
        return None
    busiest = names.periods[periods["period"][int(counts.argmax())]]
    return (
        f"The busiest whole {names.unit} was {busiest}, with {most:,.0f} {people} "
        f"against a median of {usual:,.0f}."
    )


def mood(results: Results, names: Names) -> str | None:
    """Compare the first period with the last: one look, chosen before seeing the figures."""
    periods = _whole_periods(results).drop_nulls("positive")
    if periods.height < 2:
        return None
    first, last = periods.row(0, named=True), periods.row(-1, named=True)
    moves = [
        f"{name} mood {'rose' if last[name] > first[name] else 'fell'} "
        f"from {percent(first[name])} to {percent(last[name])}"
        for name in ("positive", "negative")
        if (is_above(first, last, name) or is_above(last, first, name))
        and abs(last[name] - first[name]) >= _LEAST_MOOD_CHANGE
    ]
    if not moves:
        return None
    start, end = (names.periods[row["period"]] for row in (first, last))
    return f"Between {start} and {end}, {' and '.join(moves)}."


def outside(results: Results, names: Names) -> Markup | None:
    if results.outside is None or results.correlations is None or results.correlations.is_empty():
        return None
    series = named(shown(results.outside["name"][0], 40))
    clear = results.correlations.filter(pl.col("q") <= FALSE_DISCOVERIES)
    if clear.is_empty():
        return Markup("No link with {} stands out from chance.").format(series)
    row = clear.sort("q", -pl.col("correlation").abs(), maintain_order=True).row(0, named=True)
    lag, measure = row["lag"], row["measure"]
    steps = f"{abs(lag)} {names.unit}{'s' * (abs(lag) > 1)} {'later' if lag > 0 else 'earlier'}"
    return Markup(
        "{where}, a rise in {measure} goes with a {move} in {series} {when} (correlation "
        "{correlation:.2f}, from {low:.2f} to {high:.2f}). That does not show a cause."
    ).format(
        where="Overall" if row["region"] == ALL else "In " + named(names.regions[row["region"]]),
        measure=results.run["counts"] if measure == "authors" else f"{measure} mood",
        move="rise" if row["correlation"] > 0 else "fall",
        series=series,
        when=steps if lag else f"in the same {names.unit}",
        **{key: row[key] for key in ("correlation", "low", "high")},
    )

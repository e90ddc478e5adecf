"""Drops in mood and surges in volume or in a topic, with the false discovery rate controlled."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from isogloss.estimate.alerts.levels import Cube, measure_levels
from isogloss.estimate.alerts.published import Published
from isogloss.estimate.alerts.rises import History, Mask, Rises, rises
from isogloss.estimate.calendar import Calendar
from isogloss.estimate.crowd import Crowd
from isogloss.estimate.rows import ALL
from isogloss.estimate.sums import with_everyone
from isogloss.stats.metrics import false_discovery_rates
from isogloss.tasks.locate.whereabouts import ELSEWHERE, UNKNOWN

FALSE_DISCOVERY_RATE = 0.05
ALERTS_SCHEMA = pl.Schema(
    dict.fromkeys(("region", "period", "topic", "kind"), pl.String())
    | dict.fromkeys(("value", "expected", "q"), pl.Float64())
)
# An exact q would say something of the withheld periods that it was worked out from.
_Q_STEPS = np.array([0.001, 0.002, 0.005, 0.01, 0.02, FALSE_DISCOVERY_RATE])
_FURTHER = 2  # standard errors, by which an alert must pass the one before it to be news


@dataclass(frozen=True)
class Kind:
    value: pl.Expr  # from estimates.csv
    direction: int
    least_drift: float  # on the scale of `levels`


KINDS = {
    "mood_drop": Kind(pl.col("positive") - pl.col("negative"), -1, 0.004),
    "volume_surge": Kind(pl.col("authors"), 1, 0.05),
    "topic_surge": Kind(pl.col("share"), 1, 0.004),
}


def find_alerts(crowd: Crowd, calendar: Calendar, estimates: pl.DataFrame) -> pl.DataFrame:
    """Return ALERTS_SCHEMA, with a row for the period in which each change began."""
    periods, notes = calendar.periods["period"].to_list(), calendar.periods["note"]
    history = History(notes.is_null().to_numpy(), daily=calendar.every == "1d")
    if not periods or not len(history.before(len(periods) - 1)):
        return ALERTS_SCHEMA.to_frame()
    # A partial period has fewer posts, which can hide a surge but not make one.
    watched = notes.fill_null("partial").eq("partial").to_numpy()
    cells = estimates.filter(pl.col("period") != ALL, pl.col("authors").is_not_null())
    is_shown = crowd.regions.is_in(cells["region"].unique().implode())
    columns = np.flatnonzero(is_shown & ~crowd.regions.is_in([UNKNOWN, ELSEWHERE]))
    regions = [ALL, *crowd.regions.gather(columns)]
    shown_crowd = crowd.with_chances(lambda chances: with_everyone(chances[:, columns]))
    dated = shown_crowd.with_tally(lambda tally: calendar.numbered(tally).drop_nulls("period"))
    topics = [str(number) for number in range(estimates["topic"].n_unique() - 1)]
    levels = measure_levels(dated, len(periods), len(topics))

    published, found, p = {}, {}, {}
    for name, measured in levels.items():
        kind, own_topics = KINDS[name], topics if name == "topic_surge" else [ALL]
        published[name] = Published.of(cells, kind.value, periods, regions, own_topics)
        shown = np.isfinite(published[name].values)
        found[name] = rises(measured, history, shown, kind.least_drift)
        p[name] = np.where(shown & watched[:, None, None], found[name].p, np.nan)
    # The rate is controlled among the alerts that are listed, so it is worked out again.
    for name, q in _rates(p).items():
        p[name][_echoes(q <= FALSE_DISCOVERY_RATE, found[name], shown_crowd, watched)] = 1

    rows = []
    for name, q in _rates(p).items():
        table = published[name]
        for period, region, topic in np.argwhere(q <= FALSE_DISCOVERY_RATE):
            value = table.values[period, region, topic]
            usual = table.usual(history, period, region, topic)
            if usual is None or (value - usual) * KINDS[name].direction > 0:
                rate = _Q_STEPS[np.searchsorted(_Q_STEPS, q[period, region, topic])]
                cell = (regions[region], periods[period], table.topics[topic])
                rows.append((*cell, name, value, usual, rate))
    alerts = pl.DataFrame(rows, ALERTS_SCHEMA, orient="row")
    return alerts.with_columns(pl.col(pl.Float64).round(5)).sort("period", "q", maintain_order=True)


def _rates(p: dict[str, Cube]) -> dict[str, Cube]:
    """Return q for every tested cell. Each kind, for everyone and for the regions, has an equal
    part of the rate, or thousands of regions' topics would drown the few tests of the whole."""
    tested = {name: np.isfinite(cube) for name, cube in p.items()}
    weighted = []
    for name, cube in p.items():
        counts = np.full(cube.shape, tested[name][:, 1:].sum())
        counts[:, 0] = tested[name][:, 0].sum()
        weighted.append((cube * counts)[tested[name]])
    families = sum(int(mask[:, 0].any()) + int(mask[:, 1:].any()) for mask in tested.values())
    flat = np.concatenate(weighted)
    flat = false_discovery_rates(flat * families / max(len(flat), 1))
    q = {name: np.full(cube.shape, np.inf) for name, cube in p.items()}
    for name, own in zip(p, np.split(flat, np.cumsum([len(w) for w in weighted])), strict=False):
        q[name][tested[name]] = own
    return q


def _echoes(raised: Mask, found: Rises, crowd: Crowd, watched: Mask) -> Mask:
    """Which alerts only repeat another: the period before's, or that of a region whose authors
    are partly counted in this one."""
    echoes, lasting = np.zeros_like(raised), np.zeros_like(raised[0])
    peak = np.zeros(lasting.shape)
    for now in np.flatnonzero(watched):
        margin = _FURTHER * found.error[now]
        echoes[now] = lasting & (found.level[now] < peak + margin)
        peak = np.where(raised[now] & ~echoes[now], found.level[now], peak)
        lasting = raised[now] | (lasting & (found.size[now] > margin / 2))
    together, alerted = raised[:, 1:].sum(axis=1) > 1, np.flatnonzero(raised.any(axis=(0, 2)))
    if together.any():
        shared, sizes = crowd.total(lambda part: _overlaps(part.chances[:, alerted]))
    for now, topic in np.argwhere(together):
        regions = 1 + np.flatnonzero(raised[now, 1:, topic])
        size, error = found.size[now, regions, topic], found.error[now, regions, topic]
        at = np.searchsorted(alerted, regions)
        overlap = shared[np.ix_(at, at)] / sizes[at, None]
        spilled = np.where(size > size[:, None], overlap * size / overlap.diagonal(), 0)
        spills = spilled.max(axis=1)
        echoes[now, regions, topic] |= (spills > size / 3) & (size - spills < _FURTHER * error)
    return echoes & raised


def _overlaps(chances: csr_array) -> tuple[Cube, Cube]:
    return (chances.T @ chances).toarray(), chances.sum(axis=0)

"""How surprising each period's level is, given the periods before it."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from isogloss.estimate.alerts.levels import Cube, Levels

Mask = NDArray[np.bool_]

WEEK = 7
_MEDIAN_SQUARE = 0.455  # of a standard normal
_DRIFTS = np.geomspace(1e-3, 3, 60) ** 2
_EVENT = 4  # standard deviations
_MAX_STEPS = 20_000  # more would not estimate the drift better
# Regions feel a wide event unequally: by about this share of its size.
_UNEVENNESS = 0.5
# What the other series say of one series' drift counts as much as this many of its own periods.
_BORROWED_PERIODS = 6


@dataclass(frozen=True)
class History:
    """Which periods each period is compared with."""

    whole: Mask  # (periods,) neither partial, nor empty, nor with an outage
    daily: bool

    def before(self, period: int) -> NDArray[np.intp]:
        """The latest whole periods before this one; none if there are too few."""
        least, most = (WEEK, 2 * WEEK) if self.daily else (3, 8)
        earlier = np.flatnonzero(self.whole[:period])[-most:]
        return earlier if len(earlier) >= least else earlier[:0]

    def alike(self, period: int) -> NDArray[np.intp]:
        """Of those, the ones on the same weekday, where periods are days and there are some."""
        earlier = self.before(period)
        same = earlier[(period - earlier) % WEEK == 0]
        return same if self.daily and len(same) else earlier


@dataclass(frozen=True)
class Rises:
    size: Cube  # over the usual level, and beyond what rose elsewhere
    error: Cube
    p: Cube  # NaN where there is too little history
    level: Cube


def rises(levels: Levels, history: History, shown: Mask, least_drift: float) -> Rises:
    """`least_drift` is the standard deviation that is ordinary however many authors there are."""
    from scipy.special import stdtr

    own, rest = levels.own, levels.rest
    if history.daily:
        cycle = _weekday_cycle(own[:, :1], history.whole)
        own, rest = own - cycle, rest - cycle * (np.arange(own.shape[1]) > 0)[:, None]
    level = np.where(np.isnan(rest), np.nan, own - rest)
    sampling = np.broadcast_to(levels.variance, level.shape)
    drift, borrowed = np.empty((2, *level.shape[1:]))
    for family in (slice(1), slice(1, None)):
        known = shown[:, family] & history.whole[:, None, None]
        found = _drift(np.where(known, level[:, family], np.nan), sampling[:, family])
        drift[family] = max(found, least_drift**2)
        borrowed[family] = np.clip(known.any(axis=0).sum() - 1, 0.5, _BORROWED_PERIODS)

    size, error, freedom = np.full((3, *level.shape), np.nan)
    for now in range(len(level)):
        if len(past := history.before(now)) == 0:
            continue
        weights = _ordinary(level[past], 1 / (sampling[past] + drift))
        count = (weights > 0).sum(axis=0)
        total = np.where(2 * count > len(past), weights.sum(axis=0), np.nan)
        usual, usual_rest = (np.nansum(weights * x[past], axis=0) / total for x in (level, rest))
        misfit = np.nansum(weights * (level[past] - usual) ** 2, axis=0)
        excess = np.maximum((borrowed + misfit) / (borrowed + np.maximum(count - 1, 0)), 1)
        elsewhere = rest[now] - usual_rest
        # Holding steady while the rest fall is no rise.
        size[now] = level[now] - usual + np.minimum(elsewhere, 0)
        if history.daily:
            # Nor is a weekly habit of the region's own.
            last = history.alike(now)[-1]
            doubt = 2 * np.sqrt(np.maximum(sampling[last] - sampling[now], 0))
            size[now] = np.fmin(size[now], 2 * (level[now] - level[last] + doubt))
        # A count that is high by chance also looks more exact than it is.
        chance = sampling[now] * np.exp(np.maximum(size[now], 0) / 2 * levels.counts)
        noise = excess * (chance + drift)
        error[now] = np.sqrt(noise + excess / total + (_UNEVENNESS * np.maximum(elsewhere, 0)) ** 2)
        # Satterthwaite: sampling error is known, and only the remainder was estimated.
        freedom[now] = (borrowed + count - 1) / np.maximum(1 - chance / noise, 0.4) ** 2
    return Rises(size, error, stdtr(freedom, -size / error), level)


def _ordinary(level: Cube, weights: Cube) -> Cube:
    """Take the weight from periods that are empty or were events, so that one surge does not hide
    the next."""
    distance = np.abs(level - _median(level)) * np.sqrt(weights)
    usual = np.maximum(_median(distance) / np.sqrt(_MEDIAN_SQUARE), 1)
    return np.where(distance < _EVENT * usual, weights, 0)


def _median(values: Cube) -> Cube:
    """As `np.nanmedian` along the first axis, which is slow on a short one."""
    count = np.isfinite(values).sum(axis=0, keepdims=True)
    middle = np.concatenate([np.maximum(count - 1, 0) // 2, count // 2])
    return np.asarray(np.take_along_axis(np.sort(values, axis=0), middle, axis=0).mean(axis=0))


def _drift(level: Cube, sampling: Cube) -> float:
    """The variance beyond sampling that the steps between periods show. Few steps are events, so
    the median step is ordinary."""
    steps, chance = np.diff(level, axis=0) ** 2, sampling[1:] + sampling[:-1]
    known = np.flatnonzero(np.isfinite(steps))
    if not len(known):
        return 0.0
    known = known[:: len(known) // _MAX_STEPS + 1]
    steps, chance = steps.ravel()[known], chance.ravel()[known]
    medians = np.median(steps / (chance + 2 * _DRIFTS[:, None]), axis=1)
    return float(_DRIFTS[min((medians > _MEDIAN_SQUARE).sum(), len(_DRIFTS) - 1)])


def _weekday_cycle(level: Cube, whole: Mask) -> Cube:
    """Each weekday's usual distance from its week's middle. It takes three weeks to tell."""
    if whole.sum() < 3 * WEEK:
        return np.zeros_like(level)
    days = np.where(whole[:, None, None], level, np.nan)
    weeks = np.pad(days, [(0, -len(days) % WEEK), (0, 0), (0, 0)], constant_values=np.nan)
    weeks = weeks.reshape(-1, WEEK, *level.shape[1:])
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # an empty week
        cycle = np.nanmedian(weeks - np.nanmean(weeks, axis=1, keepdims=True), axis=0)
    return np.nan_to_num(cycle)[np.arange(len(level)) % WEEK]  # type: ignore[no-any-return]

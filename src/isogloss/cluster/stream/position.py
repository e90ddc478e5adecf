"""How far a stream has come. It is saved with every commit, and holds no post and no setting."""

import json
import uuid
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from datetime import UTC, date, datetime, timedelta
from itertools import accumulate
from typing import Any, Self
from zoneinfo import ZoneInfo

import polars as pl

from isogloss.cluster.stream.step import News
from isogloss.estimate.calendar import PERIODS
from isogloss.stats.totals import added

FORMAT_VERSION = 1
_WITNESSES, _WITNESS_SHARE = 10, 0.01

Offsets = dict[int, int]  # the next offset to read, by partition


@dataclass
class Position:
    identity: dict[str, str]
    offsets: Offsets = field(default_factory=dict)
    name: str = field(default_factory=lambda: uuid.uuid4().hex[:12])
    from_end: bool = False  # whether it was started after the messages there were
    number: int = 0  # of the commit
    sent: int = 0  # the last commit whose rows went to a topic in a transaction
    totals: News = field(default_factory=dict)  # `records`, `posts`, `late` and `named`
    # The commit that last tidied the memory, and the batches and rows that have come since.
    tidied: int = 0
    untidy_batches: int = 0
    untidy_rows: int = 0
    # The periods whose tallies are kept, by their first day: their posts, and their first commit.
    open: dict[str, int] = field(default_factory=dict)
    published: dict[str, int] = field(default_factory=dict)
    opened: dict[str, int] = field(default_factory=dict)
    closed_before: str | None = None
    hours: dict[str, int] = field(default_factory=dict)  # authors, since the clock was last read
    reached: str | None = None  # the first day of the period that the clock has reached
    # The periods before this day close once these offsets have been read.
    closing: str | None = None
    awaited: Offsets = field(default_factory=dict)

    def as_json(self) -> bytes:
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self)}).encode()

    @classmethod
    def of(cls, saved: bytes) -> Self:
        values: dict[str, Any] = json.loads(saved)
        if values.pop("format_version") > FORMAT_VERSION:
            raise ValueError("a later release wrote it")
        for name in ("offsets", "awaited"):
            values[name] = {int(partition): at for partition, at in values[name].items()}
        return cls(**values)

    def add(self, news: News, offsets: Offsets) -> None:
        news = dict(news)
        self.offsets |= offsets
        self.opened = dict.fromkeys(news.get("periods", ()), self.number) | self.opened
        self.open = added(self.open, news.pop("periods", {}))
        self.hours = added(self.hours, news.pop("hours", {}))
        self.untidy_batches += 1
        self.untidy_rows += news.pop("notices", 0) + news.get("posts", 0)
        self.totals = added(self.totals, news)

    def read_clock(self, now: datetime, lateness: timedelta, period: str, timezone: str) -> None:
        """The time is the latest hour that many authors have reached, so no one post sets it."""
        hours = sorted(((int(hour), n) for hour, n in self.hours.items()), reverse=True)
        needed = max(_WITNESSES, _WITNESS_SHARE * sum(self.hours.values()))
        for (hour, _), authors in zip(hours, accumulate(n for _, n in hours), strict=True):
            if authors >= needed:
                time = min(datetime.fromtimestamp(hour * 3600, UTC), now) - lateness
                start = period_start(time.astimezone(ZoneInfo(timezone)).date(), period)
                self.reached, self.hours = max(start, self.reached or start), {}
                return

    def due(self, ends: Callable[[], Offsets]) -> str | None:
        """Return the day before which periods may now close. They wait for all that the topic
        held when the clock passed them, since one partition may be read far ahead of another."""
        due = None
        while True:
            if not self.closing and (self.reached or "") > (due or self.closed_before or ""):
                self.closing, self.awaited = self.reached, ends()
            if not (self.closing and has_read(self.offsets, self.awaited)):
                return due
            due, self.closing = self.closing, None


def has_read(offsets: Offsets, ends: Offsets) -> bool:
    return all(offsets.get(partition, 0) >= end for partition, end in ends.items())


def period_start(day: date, period: str) -> str:
    return str(pl.select(PERIODS[period].start_of(pl.lit(day))).item())

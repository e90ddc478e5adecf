"""What a stream does between batches, whichever engine takes them."""

from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Protocol

import polars as pl

from isogloss.cluster.stream.gathering import Summing
from isogloss.cluster.stream.history import PERIOD_DAYS, History
from isogloss.cluster.stream.journal import DEAD, MEMORY, NOTICES, TALLIES, Draft, Journal
from isogloss.cluster.stream.period import crowd_of, period_results
from isogloss.cluster.stream.position import Offsets, has_read, period_start
from isogloss.cluster.stream.rules import Rules
from isogloss.cluster.stream.source import Source, Unreachable
from isogloss.cluster.stream.step import Batch, News
from isogloss.errors import warn
from isogloss.estimate.calendar import Calendar
from isogloss.privacy import MIN_AUTHORS

_UNTIDY_SHARE = 0.5  # of the memory's limit
_CLOSED_AT_ONCE = 8
_WATCHED_PERIODS, _WATCHED_DAYS = 12, 21  # that alerts look back on
_MANY_FAULTS = 100
_NO_POSTS = (
    "{}: no post so far, and many messages are in dead/ ({}). They must be JSON; if their fields "
    "have other names, give those with --column, and a new folder with -o."
)


@dataclass(frozen=True)
class Pace:
    """The options that may change from one run to the next."""

    interval: float
    remember: int
    lateness: timedelta
    from_end: bool
    stop_at_end: bool
    finish: bool
    skip_lost: bool


class Engine(Protocol):
    untidy_batches: int  # after which its memory's files are joined

    def follow(self) -> None:
        """Take batches from the run's position on, until the run `is_done`."""

    def tidy(self, draft: Draft, memory: list[str], since: int) -> None:
        """Draft what `memory.tidied` makes of these files, and the deletion notices in them."""

    def gathered(
        self, tallies: list[str], notices: list[str], posts: int
    ) -> AbstractContextManager[Summing]:
        """Divide about so many posts by author, without the deleted ones."""


class Run:
    def __init__(self, journal: Journal, source: Source, rules: Rules, pace: Pace) -> None:
        self.journal, self.source, self.rules, self.pace = journal, source, rules, pace
        self.last = source.ends() if pace.stop_at_end else None

    @property
    def is_done(self) -> bool:
        return self.last is not None and has_read(self.journal.position.offsets, self.last)

    def memory_files(self) -> list[str]:
        return self.journal.files(MEMORY, self.journal.position.tidied)

    def resume(self) -> None:
        """Settle where to read every partition from."""
        draft = self.journal.draft()
        if draft.position.number == 1:
            spans, draft.position.from_end = self.source.spans(), self.pace.from_end
            draft.position.offsets = {
                partition: span[self.pace.from_end] for partition, span in spans.items()
            }
        else:
            draft.position.offsets, gaps = self.source.lost(
                draft.position.offsets, skip=self.pace.skip_lost
            )
            draft.add(DEAD, gaps)
        if draft.position.offsets != self.journal.position.offsets:
            self.journal.commit(draft)

    def begin(self) -> tuple[Draft, Batch]:
        draft = self.journal.draft()
        closed = draft.position.closed_before
        day = date.fromisoformat(closed) if closed else None
        return draft, Batch(draft.position.number, datetime.now(UTC), day)

    def enter(self, draft: Draft, batch: Batch, news: News, offsets: Offsets) -> None:
        """Move the draft's position past a batch."""
        position, rules = draft.position, self.rules
        position.add(news, offsets)
        self._warn_if_unread(position.totals)
        position.read_clock(
            batch.now, self.pace.lateness, rules.plan.period, rules.reading.timezone
        )
        with suppress(Unreachable):  # the next batch asks again
            due = position.due(lambda: self.last or self.source.ends())
            position.closed_before = due or position.closed_before

    def _warn_if_unread(self, totals: News) -> None:
        """A topic in an unknown format would otherwise go to the dead letters in silence."""
        faults = totals.get("records", {}).get("rejected", {})
        if not totals.get("posts") and sum(faults.values()) >= _MANY_FAULTS:
            warn(_NO_POSTS.format(self.source.topic.name, max(faults, key=faults.get)))

    def finish(self, engine: Engine) -> None:
        """Close the open periods, but for any that only a few stray dates are in."""
        draft, period = self.journal.draft(), self.rules.plan.period
        if starts := self._credible():
            later = date.fromisoformat(max(starts)) + timedelta(PERIOD_DAYS[period])
            draft.position.closed_before = period_start(later, period)
            draft.position.closing = None
            self.journal.commit(draft)
            self.upkeep(engine)

    def upkeep(self, engine: Engine) -> None:
        journal, position = self.journal, self.journal.position
        closed = sorted(start for start in position.open if start < (position.closed_before or ""))
        if position.untidy_batches >= (1 if closed else engine.untidy_batches) or (
            position.untidy_rows >= self.pace.remember * _UNTIDY_SHARE
        ):
            draft = journal.draft()
            engine.tidy(draft, self.memory_files(), position.tidied + 1)
            draft.position.tidied = draft.position.number
            draft.position.untidy_batches = draft.position.untidy_rows = 0
            journal.commit(draft)
            journal.drop_before(MEMORY, draft.position.tidied)
        if closed:
            credible = self._credible()
            wanted = [s for s in closed if s in credible or position.open[s] >= MIN_AUTHORS]
            strays = [start for start in closed if start not in wanted]
            for at in range(0, len(wanted) or 1, _CLOSED_AT_ONCE):
                self._publish(engine, wanted[at : at + _CLOSED_AT_ONCE], strays)

    def _credible(self) -> list[str]:
        posts = self.journal.position.open
        days = pl.DataFrame(
            [list(posts), list(posts.values())], {"day": pl.String, "posts": pl.Int64}, orient="col"
        )
        span = Calendar.of(days.with_columns(pl.col("day").str.to_date()), self.rules.plan.period)
        return [start for start in span.periods["start"].cast(pl.String) if start in posts]

    def _publish(self, engine: Engine, starts: list[str], strays: list[str]) -> None:
        draft = self.journal.draft()
        position, history, name = draft.position, History(draft, self.rules), self.source.topic.name
        for start in starts:
            position.published[start] = position.open.pop(start)
            with self._gathered(engine, draft, [start]) as summed:
                if found := period_results(summed, self.rules, name, position.totals):
                    history.add(start, *found)
        for start in strays:
            position.open.pop(start, None)
        watched = sorted(position.published)
        if history.latest:
            with self._gathered(engine, draft, watched) as summed:
                history.watch(crowd_of(summed, self.rules), watched[0])
        history.write()
        most = _WATCHED_DAYS if self.rules.plan.period == "day" else _WATCHED_PERIODS
        position.published = {start: position.published[start] for start in watched[-most:]}
        kept = position.open | position.published
        position.opened = {start: position.opened[start] for start in kept}
        self.journal.commit(draft)
        self.journal.drop_tallies()

    def _gathered(
        self, engine: Engine, draft: Draft, starts: list[str]
    ) -> AbstractContextManager[Summing]:
        files, position = self.journal.files, draft.position
        return engine.gathered(
            [file for start in starts for file in files(f"{TALLIES}/period={start}")],
            files(NOTICES, min(position.opened[start] for start in starts)),
            sum(position.published[start] for start in starts),
        )

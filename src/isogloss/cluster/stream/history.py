"""The published periods side by side.

Nothing here is added up across periods. Two running totals would differ by the newest period's
figures, withheld or not, so the report's totals are those of the latest period alone.
"""

import io
import json
from dataclasses import replace
from datetime import date, timedelta

import polars as pl

from isogloss.analysis.result import FILES, Analysis
from isogloss.cluster.stream.journal import PERIODS, REPORT, Draft
from isogloss.cluster.stream.rules import Rules
from isogloss.estimate import calendar
from isogloss.estimate.alerts import ALERTS_SCHEMA, find_alerts
from isogloss.estimate.calendar import Calendar
from isogloss.estimate.crowd import Crowd
from isogloss.estimate.results import Results
from isogloss.estimate.rows import ALL, WITHHELD
from isogloss.privacy import MIN_AUTHORS
from isogloss.report import render_report
from isogloss.scratch import temporary_folder

SHOWN_PERIODS = 104
PERIOD_DAYS = {"day": 1, "week": 7, "epiweek": 7, "month": 31}  # at most

_FILE = "history.json"
_HOURS = pl.Schema(
    {"day": pl.String(), "posts": pl.Int64(), "before": pl.Float64(), "after": pl.Float64()}
)
_TOTALS = (
    "Totals, topics and the map describe {} alone, and the charts show the periods before it too. "
    "Running totals are not published: the difference of two would give withheld figures away."
)


class History:
    def __init__(self, draft: Draft, rules: Rules) -> None:
        self._draft, self._rules, shelf = draft, rules, draft.shelf
        is_saved = _FILE in shelf.names("state")
        saved = json.loads(shelf.read(f"state/{_FILE}")) if is_saved else {}
        self._hours = pl.DataFrame(saved.get("hours"), _HOURS)
        self._alerts = pl.DataFrame(saved.get("alerts"), ALERTS_SCHEMA)
        self._starts: list[str] = saved.get("starts", [])
        self._tables: dict[str, pl.DataFrame] = {}
        self._new: list[str] = []
        self.latest: Results | None = None

    def add(self, start: str, results: Results, hours: pl.DataFrame) -> None:
        label, estimates = self._label(start), results.estimates
        # A region that is withheld whole has only its total row.
        is_whole = (pl.col("period") == ALL) & (pl.len().over("region") == 1)
        table = estimates.filter((pl.col("period") == label) | is_whole)
        self._tables[start] = table.with_columns(period=pl.lit(label))
        self._draft.add(PERIODS, self._tables[start], label)
        days = PERIOD_DAYS[self._rules.plan.period] * (SHOWN_PERIODS - 1)
        earliest = str(date.fromisoformat(start) - timedelta(days))
        self._starts = [each for each in (*self._starts, start) if each >= earliest]
        hours = pl.concat([self._hours, hours.select(*_HOURS).cast(_HOURS)])
        self._hours = hours.filter(pl.col("day") >= earliest).sort("day")
        self._new.append(label)
        # The report's totals count posts and authors, which a withheld period must not give.
        if results.run["authors"] >= MIN_AUTHORS:
            self.latest = replace(results, run=results.run | {"totals_period": label})

    def watch(self, crowd: Crowd, since: str) -> None:
        """Raise the new periods' alerts, from the authors of the periods from `since` on."""
        recent = self._calendar(since)
        alerts = find_alerts(crowd, recent, self._estimates(recent))
        self._alerts = pl.concat([self._alerts, alerts.filter(pl.col("period").is_in(self._new))])

    def write(self) -> None:
        """If every new period is withheld, the report waits for one that is not."""
        if not self._new:
            return
        shown = self._calendar()
        alerts = self._alerts.filter(pl.col("period").is_in(shown.periods["period"].implode()))
        if self.latest:
            self._report(self.latest, shown, alerts)
        saved = {"starts": self._starts, "hours": self._hours.to_dicts()}
        self._draft.write(
            f"state/{_FILE}", json.dumps(saved | {"alerts": alerts.to_dicts()}).encode()
        )

    def _report(self, latest: Results, shown: Calendar, alerts: pl.DataFrame) -> None:
        estimates, atlas = self._estimates(shown), self._rules.plan.locating.atlas
        run = latest.run | {
            "alerts": alerts.to_dicts(),
            "cautions": [_TOTALS.format(latest.run["totals_period"]), *latest.run["cautions"]],
        }
        daily = latest.daily if len(self._starts) == 1 else None
        results = replace(
            latest, estimates=estimates, calendar=shown, daily=daily, run=run, alerts=alerts
        )
        with_totals = pl.concat([latest.estimates.filter(period=ALL), estimates])
        page = render_report(replace(results, estimates=with_totals), atlas)
        with temporary_folder() as folder:
            Analysis(results, page, atlas).write(folder)
            for name in FILES:
                self._draft.write(f"{REPORT}/{name}", (folder / name).read_bytes())

    def _label(self, start: str) -> str:
        label = calendar.PERIODS[self._rules.plan.period].label
        return str(pl.select(start=date.fromisoformat(start)).select(label).item())

    def _calendar(self, since: str = "") -> Calendar:
        hours = self._hours.filter(pl.col("day") >= since).with_columns(pl.col("day").str.to_date())
        return Calendar.of(hours.select("day", "posts"), self._rules.plan.period, hours)

    def _estimates(self, shown: Calendar) -> pl.DataFrame:
        """Only beside the others can a period be seen to be partial, or to have an outage."""
        shelf, stored = self._draft.shelf, self._draft.shelf.names(PERIODS)
        for start in set(self._starts) - set(self._tables):
            if (name := f"{self._label(start)}.parquet") in stored:
                self._tables[start] = pl.read_parquet(io.BytesIO(shelf.read(f"{PERIODS}/{name}")))
        table = pl.concat(self._tables[start] for start in self._starts if start in self._tables)
        notes = shown.periods.select("period", seen="note")
        empty = notes.filter(seen="no_data").select("period", region=pl.lit(ALL), topic=pl.lit(ALL))
        table = pl.concat([table, empty], how="diagonal").join(
            notes, on="period", how="left", maintain_order="left"
        )
        note = pl.when(pl.col("note") == WITHHELD).then("note").otherwise("seen")
        return table.with_columns(note).drop("seen").sort("period", maintain_order=True)

"""One closed period's results: what `analyze` would publish of its posts alone."""

from dataclasses import replace
from functools import reduce
from typing import Any

import polars as pl

from isogloss.analysis.publishing import publish
from isogloss.analysis.survey import Survey
from isogloss.cluster.stream.gathering import Gathered, Summing
from isogloss.cluster.stream.rules import Rules
from isogloss.cluster.stream.step import News
from isogloss.estimate.correction import Correction
from isogloss.estimate.crowd import Crowd
from isogloss.estimate.hours import merged_hours
from isogloss.estimate.measures import Measuring
from isogloss.estimate.results import Results
from isogloss.read import Account, Ledger
from isogloss.read.ledger import OUTCOMES
from isogloss.tasks.locate import UNTRAINED
from isogloss.tasks.topics.topics import Topics

BUILT_IN = (
    "No locator was given with --model, so built-in weights combine geotags, profiles and place "
    "names, and their accuracy is not known. Make one with isogloss train locate."
)
_NO_TOPICS = "There are no topics: a stream takes them from --topic-model or --topic-keywords."


def crowd_of(summed: Summing, rules: Rules) -> Crowd:
    return Crowd(
        rules.regions, Correction().doubt, lambda count: summed(lambda each: count(each.part))
    )


def period_results(
    summed: Summing, rules: Rules, topic: str, totals: News
) -> tuple[Results, pl.DataFrame] | None:
    """Return the results and the posting hours, or None if all the period's posts were deleted."""
    if not (found := summed(_overview)):
        return None
    hours = reduce(merged_hours, found["hours"])
    ledger = _Ledger(topic, totals, int(hours["posts"].sum()))
    inputs = [{"name": topic, "format": "kafka", "records": ledger.read}]
    survey = Survey(
        crowd=crowd_of(summed, rules),
        topics=rules.topics and _GivenTopics(rules.topics, None, None, 0),  # type: ignore[arg-type]
        measuring=Measuring(),
        hours=hours,
        locator={"trained": bool(rules.plan.locating.saved), **found["locator"], "held_out": None},
        skew=None,
        # A period's text is not kept, so there are no words by region.
        sample=lambda _: pl.DataFrame(schema={"region": pl.String}),
    )
    account = Account(ledger, bool(totals["named"]), inputs, rules.reading.timezone)
    results = publish(account, survey, rules.plan)
    # These two cautions give causes that hold for a whole collection only.
    cautions = [
        BUILT_IN if each == UNTRAINED else _NO_TOPICS if each.endswith("make topics.") else each
        for each in results.run["cautions"]
    ]
    return replace(results, run=results.run | {"cautions": cautions}), hours


def _overview(gathered: Gathered) -> dict[str, Any]:
    return {"hours": [gathered.hours], "locator": gathered.locator}


class _GivenTopics(Topics):
    def words_by_period(self, *_: Any, **__: Any) -> Any:
        """There is no sample of the posts to take them from."""


class _Ledger(Ledger):
    """The period's posts, and every record that the stream has set aside so far. Other periods'
    posts are left out: less the published ones, their number would be a withheld period's."""

    def __init__(self, topic: str, totals: News, kept: int) -> None:
        super().__init__([])
        self._topic, self._records = topic, dict(totals["records"])
        late = {"late: its period had closed": totals["late"]}
        self._records["filtered"] = self._records.get("filtered", {}) | late
        self.kept, self.read = kept, kept + sum(map(self.total, OUTCOMES))

    def total(self, outcome: str) -> int:
        return int(sum(self._records.get(outcome, {}).values()))

    def entries(self, *outcomes: str) -> list[dict[str, Any]]:
        return [
            {"outcome": outcome, "reason": reason, "count": count, "file": self._topic, "lines": []}
            for outcome in outcomes
            for reason, count in sorted(self._records.get(outcome, {}).items())
            if count
        ]

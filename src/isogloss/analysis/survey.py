"""The one pass over the posts, and all that is learned from it about each author."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.analysis.plan import Plan
from isogloss.estimate import tally
from isogloss.estimate.correction import Correction, find_correction
from isogloss.estimate.crowd import Crowd
from isogloss.estimate.hours import posting_hours
from isogloss.estimate.measures import Measuring
from isogloss.estimate.region_sample import sample_by_region
from isogloss.parallel import give_back, together
from isogloss.posts import Posts
from isogloss.read import Collection
from isogloss.tasks.locate.evidence import Evidence, EvidenceCollector, TextCounts
from isogloss.tasks.locate.paper_rule import PaperRule
from isogloss.tasks.locate.roster import Roster
from isogloss.tasks.locate.whereabouts import Whereabouts
from isogloss.tasks.topics.topics import Topics
from isogloss.text.batches import map_tokens
from isogloss.text.tokens import Tokens


@dataclass(frozen=True)
class Survey:
    """All that `publish` needs."""

    crowd: Crowd
    topics: Topics | None
    measuring: Measuring
    hours: pl.DataFrame  # as `posting_hours` gives them
    locator: dict[str, Any]  # its summary
    skew: float | None  # as `Correction` finds it
    # From the published regions to some of their authors' posts, as `sample_by_region` draws them.
    sample: Callable[[list[str]], pl.DataFrame]


@dataclass(frozen=True)
class Reading:
    """What the text says of each author."""

    roster: Roster
    evidence: Evidence
    activity: pl.DataFrame  # the tally
    dialects: pl.DataFrame  # as a crowd's parts hold them


@dataclass(frozen=True)
class Placed:
    where: Whereabouts  # before any correction
    towns: pl.DataFrame
    unlabelled: NDArray[np.int64]

    @classmethod
    def by_rule(cls, rule: PaperRule) -> "Placed":
        return cls(rule.whereabouts(), rule.towns(), np.empty(0, np.int64))


def survey(collection: Collection, plan: Plan) -> Survey:
    posts, timezone = collection.posts, collection.timezone
    # Topics are fitted on one core, so the posts' other columns are read meanwhile.
    with ThreadPoolExecutor(1) as beside:
        collector = beside.submit(collector_for, posts, plan)
        hours = beside.submit(posting_hours, posts.table, timezone)
        topics = plan.finding.fit(posts, plan.locating.atlas, timezone)
    measuring = plan.measuring(topics)
    read = read_text(collector.result(), plan, topics, measuring, timezone)
    give_back()
    placed, correction, summary = _place(read.evidence, plan)
    roster, activity, dialects, seed = read.roster, read.activity, read.dialects, plan.locating.seed
    del collector, read  # the evidence, to make room for the copies that follow
    give_back()
    where = correction.applied(placed.where, placed.unlabelled)
    return Survey(
        Crowd.of(activity, where, dialects, placed.towns),
        topics,
        measuring,
        hours.result(),
        summary,
        correction.skew,
        lambda published: sample_by_region(posts, roster, where, published, seed),
    )


def collector_for(posts: Posts, plan: Plan) -> EvidenceCollector:
    locating = plan.locating
    ngrams = locating.locator.ngrams("author")
    return EvidenceCollector(posts, locating.atlas, ngrams, plan.unit, locating.recogniser)


def read_text(
    collector: EvidenceCollector,
    plan: Plan,
    topics: Topics | None,
    measuring: Measuring,
    timezone: str,
) -> Reading:
    posts, roster = collector.posts, collector.roster
    unbiased = measuring.mood_errors.unbiased() if measuring.mood_errors else []

    def count(batch: pl.DataFrame, tokens: Tokens, first: int) -> tuple[TextCounts, pl.DataFrame]:
        scored = plan.sentiment.score(tokens, batch["lang"]).with_columns(
            batch["created_at"],
            *unbiased,
            author=roster.of_post[first : first + batch.height],
            topic=topics.assign(tokens) if topics else pl.lit(None, pl.Int32),
        )
        return collector.count(batch, tokens, first), tally.count(scored, timezone)

    counts, tallies = zip(
        *map_tokens(count, posts, ["lang", "created_at"], "Reading text"), strict=True
    )
    give_back()
    evidence, activity = together(lambda: collector.finish([*counts]), lambda: tally.merge(tallies))
    dialects = evidence.dialects.sums
    dialects = dialects.with_columns(author=evidence.owners[dialects["row"].to_numpy()])
    return Reading(
        roster, evidence, activity, dialects.group_by("author", maintain_order=True).sum()
    )


def _place(evidence: Evidence, plan: Plan) -> tuple[Placed, Correction, dict[str, Any]]:
    if plan.location_rule == "paper":
        rule = PaperRule(evidence, plan.locating.atlas)
        return Placed.by_rule(rule), Correction(doubt=0.0), rule.summary(rule.counts())
    located = plan.locating.fit(evidence)
    give_back()
    summed = located.whereabouts()
    audit = located.audit(summed)
    give_back()
    correction, summary = together(
        lambda: find_correction(summed, audit, len(audit.unlabelled)), located.summary
    )
    return Placed(summed, located.towns(), audit.unlabelled), correction, summary

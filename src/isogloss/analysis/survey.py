"""The one pass over the posts, and all that is learned from it about each author."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from isogloss.analysis.plan import Plan
from isogloss.estimate import tally
from isogloss.estimate.correction import corrected
from isogloss.estimate.measures import Measuring
from isogloss.read import Collection
from isogloss.tasks.locate.evidence import Evidence, EvidenceCollector, TextCounts
from isogloss.tasks.locate.paper_rule import PaperRule
from isogloss.tasks.locate.roster import Roster
from isogloss.tasks.locate.whereabouts import Whereabouts
from isogloss.tasks.topics.topics import Topics
from isogloss.text.batches import map_tokens
from isogloss.text.tokens import Tokens


@dataclass(frozen=True)
class Placing:
    where: Whereabouts
    towns: pl.DataFrame  # as `Located.towns`
    summary: dict[str, Any]
    skew: float | None = None  # as `corrected` finds it


@dataclass(frozen=True)
class Survey:
    roster: Roster
    topics: Topics | None
    activity: pl.DataFrame  # the tally
    dialects: pl.DataFrame  # as `estimate_dialects` takes them
    placing: Placing
    measuring: Measuring


def survey(collection: Collection, plan: Plan) -> Survey:
    posts, locating, sample = collection.posts, plan.locating, plan.sample
    roster = Roster.of(posts)
    topics = plan.finding.fit(posts, locating.atlas, collection.timezone)
    measuring = sample.measuring(topics, plan.shrink) if sample else Measuring(plan.shrink)
    unbiased = measuring.mood_errors.unbiased() if measuring.mood_errors else []
    unit = "post" if plan.location_rule == "paper" else "author"
    collector = EvidenceCollector(
        posts, roster, locating.atlas, locating.locator.ngrams("author"), unit, locating.recogniser
    )

    def count(batch: pl.DataFrame, tokens: Tokens, first: int) -> tuple[TextCounts, pl.DataFrame]:
        scored = plan.sentiment.score(tokens, batch["lang"]).with_columns(
            batch["created_at"],
            *unbiased,
            author=roster.of_post[first : first + batch.height],
            topic=topics.assign(tokens) if topics else pl.lit(None, pl.Int32),
        )
        return collector.count(tokens, first), tally.count(scored, collection.timezone)

    counts, tallies = zip(
        *map_tokens(count, posts, ["lang", "created_at"], "Reading text"), strict=True
    )
    activity, evidence = tally.merge(tallies), collector.finish(list(counts))
    del counts, tallies
    dialects = evidence.dialects.sums
    dialects = dialects.with_columns(author=evidence.owners[dialects["row"].to_numpy()])
    dialects = dialects.group_by("author", maintain_order=True).sum()
    return Survey(roster, topics, activity, dialects, _place(evidence, plan), measuring)


def _place(evidence: Evidence, plan: Plan) -> Placing:
    if plan.location_rule == "paper":
        rule = PaperRule(evidence, plan.locating.atlas)
        return Placing(rule.whereabouts(), rule.towns(), rule.summary())
    located = plan.locating.fit(evidence)
    summed = located.whereabouts()
    where, skew = corrected(summed, located.audit(summed))
    return Placing(where, located.towns(), located.summary(), skew)

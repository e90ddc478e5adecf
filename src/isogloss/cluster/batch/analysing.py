"""`analyze` on Spark: the survey, with the crowd's parts on the executors."""

from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from isogloss.analysis import Plan
from isogloss.analysis.survey import Placed, Reading, Survey, collector_for, read_text
from isogloss.cluster.batch.locating import SpreadLocator
from isogloss.cluster.batch.parts import Parts
from isogloss.cluster.batch.reading import SpreadCollection
from isogloss.estimate.correction import Correction, find_correction
from isogloss.estimate.crowd import Crowd, Part
from isogloss.estimate.hours import merged_hours, posting_hours
from isogloss.estimate.region_sample import SAMPLE_POSTS, sample_by_region
from isogloss.posts import Posts
from isogloss.progress import stage
from isogloss.stats.sparse import from_entries, scale_rows, without_small
from isogloss.stats.totals import Whole
from isogloss.tasks.locate.evidence import Evidence
from isogloss.tasks.locate.located import Located
from isogloss.tasks.locate.paper_rule import PaperRule
from isogloss.tasks.locate.whereabouts import Whereabouts
from isogloss.tasks.topics.sample import draw_texts
from isogloss.tasks.topics.topics import Topics


def survey(collection: SpreadCollection, plan: Plan) -> Survey:
    timezone, seed = collection.timezone, plan.locating.seed
    topics = _topics(collection, plan)
    measuring = plan.measuring(topics)
    read = collection.by_author().map(
        lambda p: read_text(collector_for(p, plan), plan, topics, measuring, timezone)
    )
    read = read.kept()
    with stage("Reading text"):
        hours = read.total(lambda r: posting_hours(r.evidence.posts.table, timezone), merged_hours)
    place = _by_rule if plan.location_rule == "paper" else _by_model
    placed, correction, summary = place(read.map(lambda reading: reading.evidence), plan)
    both = read.zip(placed)

    def as_part(reading: Reading, own: Placed) -> Part:
        where = correction.applied(own.where, own.unlabelled)
        return Part(reading.activity, where.chances, reading.dialects, own.towns)

    def sample(published: list[str]) -> pl.DataFrame:
        size = -(-SAMPLE_POSTS // both.size)

        def draw(reading: Reading, own: Placed) -> pl.DataFrame:
            where, roster = correction.applied(own.where, own.unlabelled), reading.roster
            drawn = sample_by_region(reading.evidence.posts, roster, where, published, seed, size)
            return drawn.with_columns(author=roster.names.gather(drawn["author"]))

        return pl.concat(both.map(lambda pair: draw(*pair)).collect())

    parts = both.map(lambda pair: as_part(*pair)).kept()
    crowd = Crowd(placed.map(lambda own: own.where.regions).first(), correction.doubt, parts.total)
    return Survey(crowd, topics, measuring, hours, summary, correction.skew, sample)


def _topics(collection: SpreadCollection, plan: Plan) -> Topics | None:
    paper = plan.finding.start.choice.paper

    def draw(*frames: pl.DataFrame) -> pl.DataFrame:
        return draw_texts(Posts.of(pl.concat(frames)), paper=paper)

    with stage("Drawing texts"):
        drawn = collection.frames.total(draw, draw)
    return plan.finding.fit(Posts.of(drawn), plan.locating.atlas, collection.timezone)


def _by_rule(
    parts: Parts[Evidence], plan: Plan
) -> tuple[Parts[Placed], Correction, dict[str, Any]]:
    atlas = plan.locating.atlas
    totals = parts.settled(
        lambda part, whole: whole.total("counts", PaperRule(part, atlas, whole).counts)
    )
    rules = parts.map(lambda part: PaperRule(part, atlas, Whole(totals)))
    placed = rules.map(Placed.by_rule)
    return placed.kept(), Correction(doubt=0.0), PaperRule.summary(totals["counts"])


def _by_model(
    parts: Parts[Evidence], plan: Plan
) -> tuple[Parts[Placed], Correction, dict[str, Any]]:
    locator = SpreadLocator(parts, plan.locating, "author", audited=True)
    sampled = locator.located.whereabouts() if locator.located else None

    def place(located: Located, own: pl.DataFrame) -> Placed:
        where = located.whereabouts()
        if sampled:
            where = Whereabouts(where.regions, _replaced(where.chances, own, sampled.chances))
        return Placed(where, located.towns(), located.unlabelled(where))

    placed = locator.map(place).kept()
    with stage("Locating"):
        unlabelled = placed.total(lambda own: len(own.unlabelled))
    correction = Correction()
    if locator.located and sampled:
        correction = find_correction(sampled, locator.located.audit(sampled), unlabelled)
    return placed, correction, locator.summary()


def _replaced(chances: csr_array, own: pl.DataFrame, sampled: csr_array) -> csr_array:
    picks = from_entries(own["row"], own["sampled"], 1, (chances.shape[0], sampled.shape[0]))
    rest = without_small(scale_rows(chances, np.diff(picks.indptr) == 0), 1e-30)
    return csr_array(rest + picks @ sampled)

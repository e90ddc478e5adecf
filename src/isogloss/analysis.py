"""The main job: read, locate, score, find topics, estimate, report."""

import json
from dataclasses import dataclass
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any

import polars as pl

from isogloss.errors import warn
from isogloss.estimate import tally
from isogloss.estimate.calendar import Calendar
from isogloss.estimate.results import Results
from isogloss.estimate.table import ALL, NUMBERS, estimate
from isogloss.estimate.withholding import MIN_AUTHORS
from isogloss.output import StrPath, staged_folder, write_table
from isogloss.read import Collection
from isogloss.report import render_report
from isogloss.tasks.locate import UNTRAINED, Locating
from isogloss.tasks.locate.evidence import EvidenceCollector, TextCounts
from isogloss.tasks.locate.roster import Roster
from isogloss.tasks.locate.whereabouts import Whereabouts
from isogloss.tasks.sentiment import SentimentScorer
from isogloss.tasks.topics import WORDS_SCHEMA, discover_topics
from isogloss.text.batches import map_tokens
from isogloss.text.tokens import Tokens

_CHARTED_PERIODS = 3  # with fewer, the report charts the whole collection by day
RESULT_FORMAT = 1
FILES = ("estimates.csv", "topics.csv", "report.html", "run.json")


@dataclass(frozen=True)
class Analysis:
    """What `analyze` finds. It holds aggregates only."""

    estimates: pl.DataFrame
    topics: pl.DataFrame
    run: dict[str, Any]
    report: str  # the whole HTML page

    def save(self, folder: StrPath) -> None:
        """Write the four result files. Earlier ones are replaced only once all are whole."""
        with staged_folder(folder) as scratch:
            self.write(scratch)

    def write(self, folder: Path) -> None:
        estimates, topics, report, run = (folder / name for name in FILES)
        write_table(self.estimates, estimates)
        write_table(self.topics, topics)
        report.write_text(self.report, encoding="utf-8")
        run.write_text(json.dumps(self.run, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")

    def __repr__(self) -> str:
        counts = f"{self.run['posts']:,} posts, {self.run['authors']:,} authors"
        return f"<Analysis of {counts}: .estimates, .topics, .run, .report, .save(folder)>"

    def _repr_html_(self) -> str:
        style = "width:100%;height:80vh;border:0"
        sandbox = "allow-scripts allow-downloads"
        return (
            f'<iframe sandbox="{sandbox}" style="{style}" srcdoc="{escape(self.report)}"></iframe>'
        )


def run_analysis(
    collection: Collection,
    locating: Locating,
    *,
    period: str,
    topics: int | None,
    synthetic: bool = False,
) -> Analysis:
    posts, atlas, seed = collection.posts, locating.atlas, locating.seed
    roster = Roster.of(posts)
    themes = discover_topics(posts, atlas, min_authors=MIN_AUTHORS, topics=topics, seed=seed)
    collector = EvidenceCollector(
        posts, roster, atlas, locating.locator.ngrams("author"), recogniser=locating.recogniser
    )
    scorer = SentimentScorer()

    def count(batch: pl.DataFrame, tokens: Tokens, first: int) -> tuple[TextCounts, pl.DataFrame]:
        scored = scorer.score(tokens, batch["lang"]).with_columns(
            batch["created_at"],
            author=roster.of_post[first : first + batch.height],
            topic=themes.assign(tokens) if themes else pl.lit(None, pl.Int32),
        )
        return collector.count(tokens, first), tally.count(scored, collection.timezone)

    counts, tallies = zip(
        *map_tokens(count, posts, ["lang", "created_at"], "Reading text"), strict=True
    )
    activity = tally.merge(tallies)
    located = locating.fit(collector.finish(list(counts)))
    del counts, tallies
    by_day = activity.group_by("day").agg(pl.sum("posts"))
    calendar = Calendar.of(by_day, period)
    where = located.whereabouts()
    words = themes.words() if themes else WORDS_SCHEMA.to_frame()
    estimates = estimate(activity, where, calendar, words.height)

    daily = None
    if calendar.periods.height < min(_CHARTED_PERIODS, calendar.days.height):
        days = estimate(
            activity.with_columns(topic=pl.lit(None, pl.Int32)),
            Whereabouts.nowhere(len(roster)),
            Calendar.of(by_day, "day"),
            0,
        )
        daily = days.filter(pl.col("period") != ALL, region=ALL)
        # A withheld day could be worked out from its period and the other days.
        daily = None if "withheld" in daily["note"] else daily

    run: dict[str, Any] = {
        "format_version": RESULT_FORMAT,
        "isogloss": version("isogloss"),
        "synthetic": synthetic,
        "inputs": collection.inputs,
        "settings": {
            "period": period,
            "timezone": collection.timezone,
            "topics": topics,
            "method": locating.method,
            "signals": list(locating.signals),
            "recogniser": locating.recogniser,
            "seed": seed,
        },
        "posts": posts.count,
        "authors": len(roster),
        "counts": "authors" if collection.has_authors else "posts",
        "ledger": collection.ledger.as_dict(),
        "dates": _dates(calendar, activity),
        "locator": located.summary() | {"unknown": int(where.chances[:, [-1]].sum())},
        "sentiment": {"languages": scorer.languages, "scored_posts": activity["scored"].sum()},
        "topics": {
            "count": words.height,
            "assigned_posts": activity.drop_nulls("topic")["posts"].sum(),
        },
    }
    run["cautions"] = _cautions(run)
    for caution in run["cautions"]:
        warn(caution)
    overall = estimates.filter(region=ALL, period=ALL).select(
        pl.col("topic").cast(pl.Int32, strict=False), *NUMBERS
    )
    topic_table = words.join(overall, on="topic", how="left", maintain_order="left")
    return Analysis(
        estimates,
        topic_table,
        run,
        render_report(Results(estimates, topic_table, calendar, daily, run), atlas),
    )


def _dates(calendar: Calendar, activity: pl.DataFrame) -> dict[str, Any]:
    days = calendar.days["day"].cast(pl.String)
    return {
        "first": days.first(),
        "last": days.last(),
        "undated_posts": activity.filter(pl.col("day").is_null())["posts"].sum(),
        "stray_posts": calendar.stray_posts,
    }


def _cautions(run: dict[str, Any]) -> list[str]:
    """What a reader must know before trusting this run."""
    dates, unscored = run["dates"], run["posts"] - run["sentiment"]["scored_posts"]
    cautions = []
    if run["counts"] == "posts":
        cautions.append(
            "The input names no authors, so every figure counts posts rather than people."
        )
    if run["authors"] < MIN_AUTHORS:
        cautions.append(f"There are fewer than {MIN_AUTHORS} authors, so every figure is withheld.")
    if not run["locator"]["trained"]:
        cautions.append(UNTRAINED)
    if dates["first"] is None:
        cautions.append("The input has no dates, so there are no figures by period.")
    if dates["stray_posts"]:
        cautions.append(
            f"{dates['stray_posts']:,} posts are dated far from the rest. They count in totals, "
            "and in no period."
        )
    if unscored > run["posts"] / 4:
        cautions.append(
            f"Sentiment is scored for English only, which leaves out {unscored / run['posts']:.0%} "
            "of the posts."
        )
    if not run["topics"]["count"]:
        cautions.append(f"Too few words are used by {MIN_AUTHORS} or more authors to make topics.")
    return cautions

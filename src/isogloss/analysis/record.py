"""run.json: what made a result, and how far to trust it."""

from importlib.metadata import version
from typing import Any

import polars as pl

from isogloss.analysis.plan import Plan
from isogloss.analysis.survey import Survey
from isogloss.estimate.calendar import Calendar
from isogloss.estimate.crowd import Part
from isogloss.privacy import MIN_AUTHORS
from isogloss.read import Account
from isogloss.tasks.locate import UNTRAINED
from isogloss.tasks.locate.whereabouts import UNKNOWN

RESULT_FORMAT = 1
_MANY_POSTS = 1000
_RECORDED_TABLES = ("alerts", "dialects", "capitals", "correlations")


def run_record(
    account: Account,
    found: Survey,
    plan: Plan,
    calendar: Calendar,
    published: list[str],
    *,
    hides_a_topic: bool,
) -> dict[str, Any]:
    """`published` lists the regions whose totals are not withheld."""
    locating, totals = plan.locating, found.crowd.total(_totals)
    topics, sample, days = found.topics, plan.sample, calendar.days["day"].cast(pl.String)
    is_saved = plan.given.get("topic_model")
    unknown = totals["unknown"]
    is_withheld = unknown and UNKNOWN not in published
    run: dict[str, Any] = {
        "format_version": RESULT_FORMAT,
        "isogloss": version("isogloss"),
        "synthetic": plan.synthetic,
        "inputs": account.inputs,
        "settings": plan.given
        | {
            "period": plan.period,
            "timezone": account.timezone,
            "location_rule": plan.location_rule,
            "shrink": plan.shrink,
            "topics": plan.finding.topics,
            "method": locating.method,
            "signals": list(locating.signals),
            "recogniser": locating.recogniser,
            "seed": locating.seed,
        },
        "posts": account.ledger.kept,
        "authors": totals["authors"],
        "counts": "authors" if account.has_authors else "posts",
        "ledger": account.ledger.as_dict(),
        "dates": {
            "first": days.first(),
            "last": days.last(),
            "undated_posts": totals["undated"],
            "stray_posts": calendar.stray_posts,
        },
        "locator": found.locator | {"unknown": None if is_withheld else unknown},
        "corrections": {
            "location": found.skew is not None,
            "skew": found.skew and round(found.skew, 2),
            "sentiment": sample.moods if sample else 0,
            "topics": sample.topics.height if sample else 0,
        },
        "sentiment": {
            "model": plan.given.get("sentiment_model", "bundled"),
            "languages": plan.sentiment.languages,
            "scored_posts": totals["scored"],
        },
        "topics": {
            "method": topics and ("model" if is_saved else topics.model.method),
            "count": len(topics.model.topics) if topics else 0,
            # Less the published topics' posts, it would be the withheld ones'.
            "assigned_posts": None if hides_a_topic else totals["assigned"],
        },
    }
    return run | {"cautions": _cautions(run) + _uncorrected_topics(found)}


def _totals(part: Part) -> dict[str, int]:
    posts = pl.col("posts")
    return part.tally.select(
        pl.sum("scored"),
        undated=posts.filter(pl.col("day").is_null()).sum(),
        assigned=posts.filter(pl.col("topic").is_not_null()).sum(),
        authors=part.chances.shape[0],
        unknown=int(part.chances[:, [-1]].sum()),
    ).row(0, named=True)


def with_tables(run: dict[str, Any], tables: dict[str, pl.DataFrame]) -> dict[str, Any]:
    """Add the small tables that have no file of their own."""
    return run | {name: tables[name].to_dicts() for name in _RECORDED_TABLES if name in tables}


def _cautions(run: dict[str, Any]) -> list[str]:
    """What a reader must know before trusting this run."""
    dates, unscored = run["dates"], run["posts"] - run["sentiment"]["scored_posts"]
    by_model = run["settings"]["location_rule"] == "model"
    cautions = []
    if run["counts"] == "posts":
        cautions.append(
            "The input names no authors, so every figure counts posts rather than people."
        )
    elif run["authors"] == run["posts"] >= _MANY_POSTS:
        cautions.append(
            "No author has a second post. If the author column only numbers the rows, every "
            "figure counts posts rather than people."
        )
    if run["authors"] < MIN_AUTHORS:
        cautions.append(f"There are fewer than {MIN_AUTHORS} authors, so every figure is withheld.")
    if by_model and not run["locator"]["trained"]:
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
            f"Mood leaves out {unscored / run['posts']:.0%} of the posts. The sentiment model "
            f"knows only these languages: {', '.join(run['sentiment']['languages'])}."
        )
    if not run["topics"]["count"]:
        cautions.append(f"Too few words are used by {MIN_AUTHORS} or more authors to make topics.")
    return cautions


def _uncorrected_topics(found: Survey) -> list[str]:
    errors = found.measuring.topic_errors
    if not errors or errors.corrected[1:].all():
        return []
    left = ", ".join(str(topic) for topic, done in enumerate(errors.corrected[1:]) if not done)
    return [
        f"These topics' shares are not corrected: {left}. The labelled sample has too few posts on "
        "them, or the model finds too few of those."
    ]

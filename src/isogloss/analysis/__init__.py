"""The main job: read, locate, score, find topics, estimate, report."""

from isogloss.analysis.plan import Plan
from isogloss.analysis.publishing import publish
from isogloss.analysis.result import FILES, Analysis
from isogloss.analysis.survey import Survey, survey
from isogloss.errors import warn
from isogloss.read import Account, Collection
from isogloss.report import render_report

__all__ = ["FILES", "Analysis", "Plan", "reported", "run_analysis"]


def run_analysis(collection: Collection, plan: Plan) -> Analysis:
    return reported(collection, survey(collection, plan), plan)


def reported(account: Account, found: Survey, plan: Plan) -> Analysis:
    results = publish(account, found, plan)
    for caution in results.run["cautions"]:
        warn(caution)
    atlas = plan.locating.atlas
    return Analysis(results, render_report(results, atlas), atlas)

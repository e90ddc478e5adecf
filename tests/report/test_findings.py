"""The opening sentences claim only what the intervals support."""

import polars as pl
import pytest

from isogloss.places.atlas import load_atlas
from isogloss.report.findings import findings
from isogloss.report.names import Names


def said(results):
    found = findings(results, Names.of(results, load_atlas()))
    return {label: text.replace("<br>", " ").striptags() for label, text in found}


def test_cells_that_are_alike_give_no_leader_and_no_difference(made_up):
    found = said(made_up(regions=("US-TX", "US-OK", "US-NM", "US-KS")))
    assert found["Places"].startswith("No region clearly leads.")
    assert found["Mood"] == (
        "The mood is more positive than negative: 40% (38–42%) positive and 20% (18–22%) negative."
        " The rest is neutral."
    )
    assert found["Over time"] == "Volume was steady, at 100 to 100 authors a week."
    assert "most widespread topics are" in found["Topics"]


@pytest.mark.parametrize(
    ("authors", "reach", "is_alone"), [(200, 0.02, True), (200, 0.6, False), (110, 0, False)]
)
def test_a_region_leads_only_if_it_stands_clear(made_up, authors, reach, is_alone):
    cells = {("US-TX", "all", "all"): {"authors": float(authors), "reach": reach}}
    places = said(made_up(cells))["Places"]
    assert places.startswith(f"The most authors are in Texas with {authors // 10}%")
    assert ("ahead of" in places) == is_alone


@pytest.mark.parametrize(
    ("cell", "is_told"),
    [
        ({"negative": 0.35}, True),
        ({"negative": 0.35, "reach": 0.12}, False),  # z = 2.0, among three regions
        ({"negative": 0.35, "authors": 20.0}, False),
    ],
)
def test_a_region_is_gloomy_only_beyond_chance(made_up, cell, is_told):
    mood = said(made_up({("US-OK", "all", "all"): cell}))["Mood"]
    assert ("Oklahoma is more negative than the whole, at 35%" in mood) == is_told


def test_overlapping_moods_lean_neither_way(made_up):
    mood = said(made_up({("all", "all", "all"): {"negative": 0.37}}))["Mood"]
    assert mood.startswith("The mood leans clearly neither way")


def test_a_partly_covered_week_is_not_compared(made_up):
    last = {"authors": 400.0, "positive": 0.3}
    assert said(made_up({("all", "2024-W14", "all"): last}))["Over time"] == (
        "The busiest whole week was the week of 1 April 2024, with 400 authors against a median "
        "of 100. Between the week of 4 March 2024 and the week of 1 April 2024, positive mood fell "
        "from 40% to 30%."
    )
    partial = said(made_up({("all", "2024-W14", "all"): last | {"note": "partial"}}))
    assert "1 April" not in partial.get("Over time", "")


def test_alerts_links_and_dialects(whole):
    found = said(whole("calls"))
    assert found["Alerts"] == (
        "Mood dropped in Texas in the week of 25 March 2024: positive less negative was −20 "
        "points, against a usual +20. “calls” surged in Texas in the week of 25 March 2024, to 50% "
        "of authors."
    )
    assert "a rise in negative mood goes with a rise in calls 1 week later" in found["Comparison"]
    assert "Modern Standard at 70% (60–80%)" in found["Dialects"]


def test_a_link_that_may_be_chance_is_no_finding(made_up, whole):
    results = whole("calls")
    weak = results.correlations.with_columns(q=pl.lit(0.06))
    found = said(made_up(outside=results.outside, correlations=weak))
    assert found["Comparison"] == "No link with calls stands out from chance."


def test_those_who_are_in_no_region_are_accounted_for(made_up):
    cells = {("elsewhere", "all", "all"): {"authors": 700.0}}
    places = said(made_up(cells, regions=("US-TX", "elsewhere", "unknown")))["Places"]
    assert places == (
        "The most authors are in Texas with 10% (9.8–10%). Another 70% are outside these regions. "
        "For 10% there is no evidence of place."
    )

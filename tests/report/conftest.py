"""A browser, and small results made by hand."""

import shutil
from dataclasses import replace
from datetime import date, timedelta

import polars as pl
import pytest
from playwright.sync_api import sync_playwright

from isogloss.estimate.calendar import Calendar
from isogloss.estimate.results import Results
from isogloss.places.atlas import load_atlas
from isogloss.report import render_report

MEASURES = {"authors": 100.0, "share": 0.5, "positive": 0.4, "negative": 0.2}
RUN = {
    "isogloss": "1.2.3",
    "synthetic": False,
    "inputs": [{"name": "posts.csv"}],
    "settings": {
        "period": "week",
        "timezone": "UTC",
        "method": "fused",
        "signals": ["geotag", "profile", "places", "text"],
        "seed": 7,
    },
    "posts": 2000,
    "authors": 1000,
    "counts": "authors",
    "ledger": {"read": 2000, "kept": 2000, "reasons": [], "repairs": []}
    | dict.fromkeys(["duplicates", "notices", "filtered", "rejected"], 0),
    "dates": {"first": "2024-03-04", "last": "2024-04-07", "undated_posts": 0},
    "locator": {
        "trained": True,
        "labels": {"profile": 300},
        "coverage": {"geotag": 0, "profile": 300, "places": 50, "graph": 0},
        "held_out": None,
        "unknown": 0,
    },
    "sentiment": {"scored_posts": 2000},
    "topics": {"count": 2, "assigned_posts": 2000},
    "cautions": [],
}


def _row(region, period, topic, values):
    row = {"region": region, "period": period, "topic": topic}
    if isinstance(values, str):
        return row | {"note": values}
    values = MEASURES | values
    for name in set(values) - {"note", "reach"}:
        reach = values.get("reach", 0.02) * (values[name] if name == "authors" else 1)
        row |= {name: values[name], f"{name}_low": values[name] - reach}
        row |= {f"{name}_high": values[name] + reach}
    return row | {"note": values.get("note")}


@pytest.fixture
def made_up():
    """Results for three states, five weeks and two topics, with every cell alike.

    `cells` maps (region, period, topic) to other values, or to a note for a cell with none.
    `run` changes parts of run.json, and other options replace fields.
    """

    def make(cells=None, regions=("US-TX", "US-OK", "US-NM"), empty=None, run=None, **fields):
        days = [date(2024, 3, 4) + timedelta(days) for days in range(35) if days // 7 != empty]
        calendar = Calendar.of(pl.DataFrame({"day": days, "posts": 5}), "week")
        notes = {"all": None} | dict(calendar.periods.select("period", "note").rows())
        rows = [
            _row(region, period, topic, note or (cells or {}).get((region, period, topic), {}))
            for region in ("all", *regions)
            for period, note in notes.items()
            for topic in ("all", "0", "1")
        ]
        estimates = pl.from_dicts(
            rows, schema_overrides={"note": pl.String}, infer_schema_length=None
        )
        topics = pl.DataFrame(
            {"topic": [0, 1], "name": ["Floods", "Buses"], "words": ["rain levee", "fare route"]}
        )
        changed = {
            key: RUN[key] | value if isinstance(RUN.get(key), dict) else value
            for key, value in (run or {}).items()
        }
        return replace(Results(estimates, topics, calendar, None, RUN | changed), **fields)

    return make


@pytest.fixture(scope="session")
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip("no Chromium on PATH")


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    """Open results or a page, and fail on any script error, dialog or request for anything."""
    page, faults, path = browser.new_page(), [], tmp_path / "page.html"
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url != path.as_uri() and faults.append(request.url))

    def open_page(shown, atlas=None):
        text = shown if isinstance(shown, str) else render_report(shown, atlas or load_atlas())
        path.write_text(text, encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert faults == []


@pytest.fixture
def whole(made_up):
    """Make results that have every part, and `text` wherever a user's text can stand."""

    def make(text="Texan", region="US-TX", regions=("US-OK", "US-NM"), **options):
        results = made_up(regions=(region, *regions), **options)
        word, weeks = text.replace(" ", "/"), results.calendar.periods["period"].to_list()
        numbers = results.estimates.filter(region=region, topic="all").drop("topic")
        return replace(
            results,
            topics=results.topics.with_columns(
                name=pl.Series([text, "Buses"]), words=pl.Series([f"{word} rain", "fare route"])
            ),
            topic_words=pl.DataFrame(
                {"topic": [0, 0, 1], "word": [word, "rain", "fare"], "weight": [3.0, 1.0, 2.0]}
            ),
            topic_history=pl.DataFrame(
                {"topic": 0, "period": weeks[:2], "words": ["rain dry", f"rain {word}"]}
                | {"entered": ["", word], "left": ["", "dry"]}
            ),
            region_words=pl.DataFrame({"region": region, "word": [word, "yall"], "weight": [9, 4]}),
            dialects=pl.DataFrame(
                {"region": ["all", "all", region, region], "dialect": ["MSA", "GLF"] * 2}
                | {"share": [0.7, 0.3, 0.2, 0.8]}
            ).with_columns(share_low=pl.col("share") - 0.1, share_high=pl.col("share") + 0.1),
            alerts=pl.DataFrame(
                {"region": region, "period": weeks[3], "topic": ["all", "0"]}
                | {"kind": ["mood_drop", "topic_surge"], "value": [-0.2, 0.5]}
                | {"expected": [0.2, None], "q": [0.001, 0.02]}
            ),
            outside=pl.DataFrame(
                {"region": region, "period": weeks, "value": [5.0, 6, 5, 40, 45], "name": text}
            ),
            correlations=pl.DataFrame(
                {"region": region, "measure": "negative", "lag": [0, 1], "periods": 8}
                | {"correlation": [0.1, 0.8], "low": [-0.4, 0.5], "high": [0.6, 0.9]}
                | {"q": [0.7, 0.01]}
            ),
            capitals=numbers.with_columns(pl.col("^authors.*$") / 4, city=pl.lit("Austin")),
        )

    return make

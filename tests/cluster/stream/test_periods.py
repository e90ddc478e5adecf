import json

import polars as pl
import pytest
from cluster.stream.streaming import ListedStream, deletion, estimates, post, rows, week_of_posts

import isogloss

GLOOM = "this is terrible, awful and sad, I hate it"


def totals(folder):
    return estimates(folder).filter(region="all", topic="all").select("period", "posts").rows()


def test_a_period_is_published_as_analyze_gives_it(tmp_path):
    values = week_of_posts(0, 150, 200) + week_of_posts(1, authors=9, text="the flu")
    values = [
        value.replace(b"lovely day", b"flu") if n % 2 else value for n, value in enumerate(values)
    ]
    keywords = {"flu": "flu"}
    stream = ListedStream(tmp_path, files={"topic_keywords": keywords})
    stream.feed(values)
    stream.finish()
    posts = pl.read_ndjson(b"\n".join(values[:200]))
    with pytest.warns(isogloss.IsoglossWarning), pytest.MonkeyPatch.context() as patch:
        patch.setattr("isogloss.tasks.locate.fused.MIN_LABELS", 1000)
        expected = isogloss.analyze(posts, topic_keywords=keywords).estimates
    expected = expected.filter(period="2020-W10").drop("note")
    found = rows(tmp_path, "periods").filter(period="2020-W10").drop("note")
    assert expected["authors"].count() >= 8
    assert found.join(expected, on=["region", "topic"], how="semi").equals(expected)
    few = estimates(tmp_path).filter(period="2020-W11")
    assert (few["note"] == "withheld").all() and not few["posts"].count()


def test_what_is_published_never_changes_and_no_total_spans_periods(tmp_path):
    stream = ListedStream(tmp_path)
    stream.feed(week_of_posts(0))
    assert not (tmp_path / "report").exists()
    stream.feed(week_of_posts(1))
    before = estimates(tmp_path).drop("note")
    late = stream.feed([post(77, "a0", GLOOM, day=1, lat=53.8, lon=-1.55), post(78, "a1", day=8)])
    assert late["late"].to_list() == [True, False]
    ListedStream(tmp_path).feed(week_of_posts(2))
    after = estimates(tmp_path)
    assert after.drop("note").head(before.height).equals(before)
    assert totals(tmp_path) == [("2020-W10", 60), ("2020-W11", 61)]
    run = json.loads((tmp_path / "report/run.json").read_text())
    assert (run["posts"], run["authors"], run["totals_period"]) == (61, 60, "2020-W11")
    assert (run["ledger"]["read"], run["ledger"]["filtered"]) == (62, 1)
    assert "built-in weights" in " ".join(run["cautions"])
    published = "".join(file.read_text() for file in (tmp_path / "report").iterdir())
    assert "10000000000000" not in published and "lovely" not in published


def test_a_period_waits_for_its_lateness(tmp_path):
    stream = ListedStream(tmp_path)
    stream.feed([*week_of_posts(0), *(post(100 + n, f"b{n}", day=7.2) for n in range(20))])
    assert not stream.feed([post(200, day=6.9)])["late"].any()
    stream.feed([post(300 + n, f"b{n}", day=7.3) for n in range(20)])
    assert totals(tmp_path) == [("2020-W10", 61)]


def test_wild_dates_close_no_period(tmp_path):
    stream = ListedStream(tmp_path)
    stream.feed(week_of_posts(0, posts=400))
    stream.feed([post(500 + n, "bot", day=900 + n) for n in range(30)])
    stream.feed([post(600 + n, f"b{n}", day=90_000) for n in range(30)])
    stream.feed([post(700, created_at="0001-01-01T00:00:00Z"), post(701, created_at=None)])
    assert not stream.feed([post(800 + n, f"c{n}", day=3) for n in range(20)])["late"].any()
    assert not (tmp_path / "report").exists()


def test_finishing_leaves_out_a_stray_date_and_closes_nothing_for_it(tmp_path):
    stream = ListedStream(tmp_path)
    stream.feed([post(998, day=-900), *week_of_posts(0), post(999, day=900)])
    stream.finish()
    assert totals(tmp_path) == [("2020-W10", 60)]
    assert not stream.feed(week_of_posts(1))["late"].any()


def test_no_period_closes_while_the_topic_may_still_hold_its_posts(tmp_path):
    stream = ListedStream(tmp_path)
    stream.ahead = 60
    stream.feed(week_of_posts(2))
    stream.ahead = 0
    assert not stream.feed(week_of_posts(0))["late"].any()
    stream.finish()
    notes = estimates(tmp_path).filter(region="all").select("period", "posts", "note").rows()
    assert notes == [("2020-W10", 60, None), ("2020-W11", None, "no_data"), ("2020-W12", 60, None)]


def test_a_deleted_post_leaves_an_open_period(tmp_path):
    stream = ListedStream(tmp_path, remember=100)
    stream.feed(week_of_posts(0))
    stream.feed([deletion(n) for n in range(6)])
    stream.feed([post(10**6, day=8), deletion(10**6)])
    stream.finish()
    assert totals(tmp_path) == [("2020-W10", 54)]


def test_a_drop_in_mood_raises_an_alert_and_old_tallies_go(tmp_path, monkeypatch):
    monkeypatch.setattr("isogloss.cluster.stream.run._WATCHED_PERIODS", 4)
    monkeypatch.setattr("isogloss.cluster.stream.light.PART_POSTS", 100)
    stream = ListedStream(tmp_path)
    stream.feed([value for week in range(4) for value in week_of_posts(week, 150)])
    stream.feed(week_of_posts(4, 150, text=GLOOM))
    stream.finish()
    alerts = json.loads((tmp_path / "report/run.json").read_text())["alerts"]
    assert [(a["region"], a["period"], a["kind"]) for a in alerts] == [
        ("all", "2020-W14", "mood_drop")
    ]
    assert len(list((tmp_path / "state/tallies").iterdir())) == 4
    assert [posts for _, posts in totals(tmp_path)] == [150] * 5


def test_the_report_gives_no_count_of_a_withheld_period(tmp_path):
    def run():
        return json.loads((tmp_path / "report/run.json").read_text())

    stream = ListedStream(tmp_path, files={"topic_keywords": {"days": "day"}})
    stream.feed(week_of_posts(0, authors=2, posts=13))
    stream.finish()
    assert rows(tmp_path, "periods")["note"].unique().to_list() == ["withheld"]
    assert not (tmp_path / "report").exists()
    stream.feed(week_of_posts(1) + week_of_posts(2, authors=2, posts=13))
    stream.finish()
    assert (run()["totals_period"], run()["posts"], run()["authors"]) == ("2020-W11", 60, 60)
    assert (run()["ledger"]["read"], run()["inputs"][0]["records"]) == (60, 60)
    stream.feed(week_of_posts(3))
    stream.finish()
    assert [posts for _, posts in totals(tmp_path)] == [None, 60, None, 60]

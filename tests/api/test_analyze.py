import json
import re

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import isogloss
from isogloss.synthetic import POST_COLUMNS, generate

pytestmark = pytest.mark.filterwarnings("ignore::isogloss.IsoglossWarning")


@pytest.fixture(scope="module")
def posts():
    return generate(500, seed=1).select(POST_COLUMNS)


@pytest.fixture(scope="module")
def analysis(posts):
    return isogloss.analyze(posts)


def cell(analysis, region="all", period="all", topic="all"):
    return analysis.estimates.filter(region=region, period=period, topic=topic).row(0, named=True)


def test_a_file_gives_the_same_tables_as_a_frame_every_time(posts, analysis, tmp_path):
    posts.write_parquet(tmp_path / "posts.parquet")
    again = isogloss.analyze(tmp_path / "posts.parquet", output=tmp_path / "out")
    assert_frame_equal(again.estimates, analysis.estimates, check_exact=True)
    assert_frame_equal(again.topics, analysis.topics, check_exact=True)
    written = {path.name for path in (tmp_path / "out").iterdir()}
    assert written == {"report.html", "estimates.csv", "topics.csv", "run.json"}


def test_batch_borders_do_not_change_the_tables(posts, analysis, monkeypatch):
    for module in ("isogloss.posts", "isogloss.text.batches"):
        monkeypatch.setattr(f"{module}.BATCH_POSTS", 700)
    assert_frame_equal(isogloss.analyze(posts).estimates, analysis.estimates, abs_tol=0.02)


def test_outputs_identify_nobody(posts, analysis):
    everything = analysis.report + analysis.estimates.write_csv() + analysis.topics.write_csv()
    everything += json.dumps(analysis.run)
    assert "synthetic_" not in everything
    assert not any(text in everything for text in posts["text"].head(100))
    assert analysis.estimates["authors"].min() >= 10


def test_the_page_holds_only_published_cells(analysis):
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', analysis.report)[1])
    assert len(data["cells"]) == analysis.estimates["authors"].count()


def test_an_account_that_posts_500_times_is_one_author(posts, analysis):
    feed = posts.head(1).select(pl.all().repeat_by(500).explode())
    feed = feed.with_columns(
        id=pl.format("feed{}", pl.int_range(500)), author=pl.lit("feed"), text=pl.lit("I hate it")
    )
    with_feed = cell(isogloss.analyze(pl.concat([posts, feed])))
    assert with_feed["authors"] == cell(analysis)["authors"] + 1
    assert with_feed["negative"] == pytest.approx(cell(analysis)["negative"], abs=0.003)


def test_text_alone(posts):
    analysis = isogloss.analyze(posts.select("text").filter(~pl.col("text").str.contains(" in ")))
    assert analysis.estimates["period"].unique().to_list() == ["all"]
    assert cell(analysis, "unknown")["authors"] == analysis.run["posts"]
    assert analysis.run["locator"]["held_out"] is None
    assert "counts posts" in analysis.report


def test_one_post():
    analysis = isogloss.analyze(
        pl.DataFrame({"text": ["hello from Leeds"], "date": ["2020-03-16"]})
    )
    assert analysis.estimates["note"].unique().to_list() == ["withheld"]


def test_weeks_follow_the_time_zone():
    posts = pl.DataFrame(
        {"text": ["happy new year"] * 12, "created_at": ["2021-01-03T23:30Z"] * 12}
    )
    assert cell(isogloss.analyze(posts), period="2020-W53")["authors"] == 12
    assert (
        cell(isogloss.analyze(posts, timezone="Europe/Amsterdam"), period="2021-W01")["authors"]
        == 12
    )


def test_own_areas(posts, tmp_path):
    box = [[[-125, 25], [-100, 25], [-100, 49], [-125, 49], [-125, 25]]]
    area = {
        "type": "Feature",
        "properties": {"name": "=West"},
        "geometry": {"type": "Polygon", "coordinates": box},
    }
    (tmp_path / "areas.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": [area]})
    )
    analysis = isogloss.analyze(posts, regions=tmp_path / "areas.geojson", output=tmp_path / "out")
    truth = generate(500, seed=1).filter(pl.col("true_region").is_in(["US-CA", "US-WA", "US-CO"]))
    west = truth["author"].n_unique()
    assert cell(analysis, "=West")["authors"] == pytest.approx(west, rel=0.15)
    assert cell(analysis, "elsewhere")["authors"] == pytest.approx(500 - west, rel=0.15)
    assert "\n'=West," in (tmp_path / "out" / "estimates.csv").read_text()


@pytest.mark.realdata
@pytest.mark.parametrize(
    ("name", "first", "last", "leaders", "word"),
    [
        (
            "covid19senti/Corona_NLP_train.csv",
            "2020-03-16",
            "2020-04-14",
            {"GB-ENG", "US-CA"},
            "sanitizer",
        ),
        ("stream2017/tweets.jsonl.zst", "2017-06-26", "2017-06-28", set(), "hiring"),
        ("geocov19/posts.parquet", "2021", "2022", {"GB-ENG", "US-CA"}, "vaccine"),
    ],
)
def test_real_collections(data_folder, name, first, last, leaders, word):
    analysis = isogloss.analyze(data_folder / name)
    totals = analysis.estimates.filter(pl.col("region") != "all", period="all", topic="all")
    assert leaders <= set(totals.top_k(4, by="authors")["region"])
    assert analysis.run["dates"]["first"].startswith(first)
    assert analysis.run["dates"]["last"].startswith(last)
    assert word in " ".join(analysis.topics["words"]).split()
    assert len(analysis.report.encode()) < 10_000_000


def test_a_lone_author_beside_large_regions():
    chicago, houston, seattle = (41.88, -87.63), (29.76, -95.37), (47.61, -122.33)
    groups = [
        ("c", 20, chicago, 2),
        ("c", 20, chicago, 9),
        ("h", 30, houston, 2),
        ("h", 10, houston, 9),
        ("s", 1, seattle, 9),
    ]
    rows = [
        (f"{name}{i}", "hello", *point, f"2020-03-0{day}")
        for name, size, point, day in groups
        for i in range(size)
    ]
    analysis = isogloss.analyze(
        pl.DataFrame(rows, ["author", "text", "lat", "lon", "date"], orient="row")
    )
    assert cell(analysis)["authors"] == 51
    assert analysis.estimates.filter(region="US-IL")["note"].unique().to_list() == ["withheld"]

from xml.etree import ElementTree

import polars as pl
import pytest
from small_world import quick, world

import isogloss
from isogloss import IsoglossError, IsoglossWarning
from isogloss.compare.evaluation import FILES, Evaluation

POSTS = world()
NUMBER = pl.col("author").str.extract(r"_(\d+)").cast(int)


def value(evaluation, method, metric="region_accuracy"):
    return evaluation.metrics.filter(method=method, metric=metric)["value"].item()


def texts(svg):
    return {element.text for element in ElementTree.parse(svg).iterfind(".//{*}text")}


def test_a_comparison_with_every_figure(tmp_path):
    with pytest.warns(IsoglossWarning, match="gcn is left out at 1%"):
        evaluation = isogloss.evaluate(
            "locate",
            POSTS,
            output=tmp_path,
            method=["propagation", "gcn"],
            setting=quick("gcn") | {"rounds": 2},
            sweep=["labels=0.01,0.5", "depth=2"],
        )
    drawn = ("calibration", "coverage", "confusion", "top_terms", "tsne", "label_share", "depth")
    files = {"metrics.csv", *(f"{name}.{kind}" for name in drawn for kind in ("csv", "svg"))}
    assert {path.name for path in tmp_path.iterdir()} == files <= set(FILES)
    metrics = pl.read_csv(tmp_path / "metrics.csv")
    assert metrics.columns == ["method", "metric", "value", "low", "high"]
    assert metrics.select(pl.col("value").is_between("low", "high").all()).item()
    assert value(evaluation, "gcn") > 0.85 > 0.35 > value(evaluation, "commonest_region")
    assert value(evaluation, "gcn", "median_km") < 20
    shares = evaluation.tables["label_share"].filter(method="propagation", metric="region_accuracy")
    assert shares["labels"].to_list() == [3, 160]
    assert shares["value"][0] < shares["value"][1]
    assert set(evaluation.tables["depth"]["gates"]) == {"on", "off"}
    assert evaluation.tables["tsne"].height == 80
    assert {"US-TX", "brindo"} <= texts(tmp_path / "top_terms.svg")


def test_named_columns_give_labels_and_the_split_and_the_seed_gives_the_tables():
    part = pl.when(NUMBER < 100).then(pl.lit("test")).otherwise(pl.lit("train"))
    posts = POSTS.select("author", "text", "true_region", part=part)
    options = {"label_column": "true_region", "split_column": "part", "unit": "post"}
    first, second = (isogloss.evaluate("locate", posts, **options) for _ in range(2))
    assert first.tables["confusion"]["answers"].sum() == 400
    assert value(first, "fused") > 0.7
    assert "median_km" not in first.metrics["metric"]
    assert first.metrics.equals(second.metrics)
    assert all(table.equals(second.tables[name]) for name, table in first.tables.items())


def test_a_split_by_time_and_a_saved_model(tmp_path):
    isogloss.train("locate", world(seed=1), output=tmp_path, method="mlp", setting=quick("mlp"))
    dated = POSTS.with_columns(created_at=pl.datetime(2024, 1, 1) + pl.duration(hours=NUMBER))
    evaluation = isogloss.evaluate("locate", dated, model=tmp_path, split="time")
    assert evaluation.tables["confusion"]["answers"].sum() == 80
    assert value(evaluation, "model") > 0.75


def test_terms_come_from_unlabelled_authors_too_but_never_from_few():
    unlabelled, texan = NUMBER % 2 == 1, pl.col("true_region") == "US-TX"
    text = pl.concat_str(
        "text",
        pl.when(unlabelled & texan).then(pl.lit("#Howdy")),
        pl.when(unlabelled & texan & (NUMBER < 72)).then(pl.lit("nineofus")),
        separator=" ",
        ignore_nulls=True,
    )
    posts = POSTS.select("author", pl.when(~unlabelled).then(pl.col("lat", "lon")), text=text)
    terms = isogloss.evaluate("locate", posts, method="propagation").tables["top_terms"]
    assert terms.filter(learned_from="unlabelled").select("region", "term").rows() == [
        ("US-TX", "howdy")
    ]


def test_a_users_text_stays_text(tmp_path):
    names = {"method": "fused", "region": r"$\nonsense$ <b>", "learned_from": "labelled"}
    terms = pl.DataFrame({"term": ["=1+1", "東京"], **names})
    Evaluation(pl.DataFrame({"method": ["fused"]}), {"top_terms": terms}).save(tmp_path)
    assert {names["region"], "東京"} <= texts(tmp_path / "top_terms.svg")
    assert pl.read_csv(tmp_path / "top_terms.csv")["term"][0] == "'=1+1"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"task": "weather"}, "TASK weather: not known"),
        ({"method": "guess"}, "--method guess: not known"),
        ({"setting": "depth=2"}, "not a setting of fused"),
        ({"sweep": "labels=50"}, "shares up to 1"),
        ({"sweep": "depth=deep"}, "whole numbers"),
        ({"split": "time"}, "no dates"),
        ({"split": "time", "split_column": "id"}, "only one"),
        ({"label_column": "missing"}, "missing"),
        ({"input": POSTS.head(8)}, "each side needs 5"),
        ({"input": POSTS.select("author", "text")}, "0 authors with a known home"),
    ],
)
def test_faults_are_named_and_leave_no_folder(options, message, tmp_path):
    with pytest.raises(IsoglossError, match=message):
        isogloss.evaluate(**{"task": "locate", "input": POSTS} | options, output=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_authors_who_share_no_word_have_no_top_terms():
    posts = POSTS.head(60).with_columns(text=pl.format("own{}word", "id"))
    evaluation = isogloss.evaluate("locate", posts)
    assert set(evaluation.tables) == {"calibration", "coverage", "confusion"}

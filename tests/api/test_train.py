import json
from pathlib import Path

import polars as pl
import pytest
from safetensors.numpy import load_file

import isogloss
from isogloss.synthetic import POST_COLUMNS, generate
from isogloss.tasks.locate.fused import NGRAMS
from isogloss.text.tokens import tokenize

pytestmark = pytest.mark.filterwarnings("ignore::isogloss.IsoglossWarning")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    few = pl.select(
        author=pl.format("rare{}", pl.int_range(9)),
        text=pl.lit("xyzzy " * 30),
        profile_location=pl.lit("Boise, Idaho"),
    )
    posts = pl.concat([generate(2000, seed=3).select(POST_COLUMNS).drop("id"), few], how="diagonal")
    isogloss.train("locate", posts, output=folder)
    return folder


@pytest.fixture(scope="module")
def strangers():
    return generate(400, seed=4).with_columns(author="new" + pl.col("author"))


def test_it_locates_new_authors_with_no_labels(model, strangers):
    table = isogloss.locate(strangers.select("author", "text"), model=model, min_confidence=0)
    right = table["region"] == strangers.unique("author", maintain_order=True)["true_region"]
    assert right.mean() > 0.6
    assert right.mean() == pytest.approx(table["confidence"].mean(), abs=0.08)


def test_one_new_post(model):
    table = isogloss.locate(
        pl.DataFrame({"text": ["swindel orbix plooty"]}), model=model, unit="post"
    )
    assert table["region"].item() == "US-WA"


def test_it_reads_profiles_of_places_that_it_never_saw(model):
    posts = pl.DataFrame({"text": ["hello"], "profile_location": ["Nairobi, Kenya"]})
    assert isogloss.locate(posts, model=model)["city"].item() == "Nairobi"


def test_signals_limit_a_saved_model(model):
    posts = pl.DataFrame({"text": ["swindel orbix plooty"]})
    assert isogloss.locate(posts, model=model, signals="places")["region"].item() is None


def test_analyze_applies_it(model, strangers):
    run = isogloss.analyze(strangers.select("author", "text"), model=model).run
    assert run["locator"]["trained"]
    assert run["locator"]["unknown"] == 0


def test_it_identifies_nobody(model):
    assert not any(b"synthetic_" in path.read_bytes() for path in model.iterdir())
    places = json.loads((model / "model.json").read_text())["settings"]["places"]
    assert "US-ID" not in {place["region"] for place in places}
    rare, common = NGRAMS["author"].word_columns(tokenize(pl.Series(["xyzzy zorpa"])))
    columns = load_file(model / "arrays.safetensors")["text.columns"]
    assert common in columns
    assert rare not in columns


def test_label_and_split_columns(strangers, tmp_path):
    split = pl.when(true_region="US-CA").then(pl.lit("test")).otherwise(pl.lit("train"))
    posts = strangers.select("author", "text", state="true_region", part=split)
    isogloss.train("locate", posts, output=tmp_path, label_column="state", split_column="part")
    places = json.loads((tmp_path / "model.json").read_text())["settings"]["places"]
    assert {place["region"] for place in places} == set(strangers["true_region"]) - {"US-CA"}


def test_too_few_labels(strangers, tmp_path):
    with pytest.raises(isogloss.IsoglossError, match="--labels"):
        isogloss.train("locate", strangers.select("author", "text"), output=tmp_path / "model")
    assert list(tmp_path.iterdir()) == []


def test_someone_elses_readme_is_kept(strangers, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(isogloss.IsoglossError, match="README"):
        isogloss.train("locate", strangers, output=tmp_path)


def test_a_model_of_format_1_still_opens():
    posts = pl.DataFrame({"text": ["swindel orbix plooty", "brindo yaffle wozzit"]})
    table = isogloss.locate(
        posts, model=Path(__file__).parents[1] / "fixtures" / "locator_format_1", min_confidence=0
    )
    assert table["region"].to_list() == ["US-WA", "US-TX"]

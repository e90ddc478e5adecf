import json
import subprocess
import sys

import polars as pl
import pytest
from labelled_posts import COUNTRIES, labelled

import isogloss
from isogloss import IsoglossError, IsoglossWarning

POSTS = labelled()
WITHOUT_EXTRAS = (
    "import sys; sys.modules.update(torch=None, sklearn=None);"
    "from isogloss.cli.app import main; main()"
)


def figure(scores, metric):
    return dict(scores.metrics.filter(metric=metric).select("method", "value").rows())


def test_a_trained_model_is_used_and_its_card_has_its_figures(tmp_path):
    # The labels are turned round, so only this model can give them.
    turned = {"negative": "1", "neutral": "0", "positive": "-1"}
    part = pl.when(pl.int_range(240) < 30).then(pl.lit("test"))
    posts = POSTS.select("author", "text", Sentiment=pl.col("label").replace(turned), part=part)
    summary = isogloss.train("sentiment", posts, split_column="part", output=tmp_path)
    assert (summary["held_out"]["part"], summary["held_out"]["posts"]) == ("test", 30)
    assert "| accuracy | 1.000 | 0.847 to 1.000 |" in (tmp_path / "README.md").read_text()
    assert json.loads((tmp_path / "model.json").read_text())["settings"]["languages"] == ["en"]
    answers = isogloss.sentiment(POSTS.head(3), model=tmp_path)["sentiment"]
    assert answers.to_list() == ["positive", "neutral", "negative"]
    scores = isogloss.evaluate("sentiment", posts, model=tmp_path)
    assert figure(scores, "posts") == {"model": 240, "commonest_class": 240}
    assert figure(scores, "kappa") == {"model": 1, "commonest_class": 0}


def test_two_classes_still_give_every_column(tmp_path):
    with pytest.warns(IsoglossWarning, match="neutral"):
        isogloss.train("sentiment", POSTS, preset="paper", output=tmp_path)
    answers = isogloss.sentiment(POSTS[[0, 2]], model=tmp_path)
    assert answers.select("sentiment", "p_neutral").rows() == [("negative", 0), ("positive", 0)]


def test_countries_are_learned_and_the_bundled_model_stands_aside(tmp_path):
    posts = labelled(COUNTRIES)
    assert figure(isogloss.evaluate("dialect", posts), "accuracy").keys() == {
        "linear",
        "commonest_class",
    }
    with pytest.raises(IsoglossError, match="none is among the labels"):
        isogloss.evaluate("dialect", posts, method="bundled")
    isogloss.train("dialect", posts, output=tmp_path)
    assert isogloss.dialect(posts.head(3), model=tmp_path)["dialect"].to_list() == list(COUNTRIES)


def test_a_dialect_model_that_would_never_answer_is_refused(tmp_path):
    with pytest.raises(IsoglossError, match="scores none of these posts"):
        isogloss.train("dialect", POSTS, output=tmp_path)
    assert not any(tmp_path.iterdir())


def test_a_few_texts_that_everyone_repeats_still_train(tmp_path):
    posts = POSTS.with_columns(pl.col("text").str.replace(r"\d+", ""))
    summary = isogloss.train("sentiment", posts, output=tmp_path)
    assert (sum(summary["labels"].values()), summary["held_out"]) == (240, None)
    assert "Too few posts were held out" in (tmp_path / "README.md").read_text()


def test_a_tiny_file_scores_the_bundled_model_on_all_of_it():
    with pytest.warns(IsoglossWarning, match="Only the bundled model is scored"):
        scores = isogloss.evaluate("sentiment", POSTS.head(9))
    assert figure(scores, "posts") == {"bundled": 9, "commonest_class": 9}


def test_a_sweep_fits_each_value_and_reports_dev_beside_test(tmp_path):
    scores = isogloss.evaluate("sentiment", POSTS, sweep={"seed": [1, 2]}, output=tmp_path)
    fits = scores.tables["sweep"].filter(metric="accuracy").select("method", "part").rows()
    assert fits == [(f"linear seed={n}", part) for n in (1, 2) for part in ("dev", "test")]
    assert "linear seed=2" in (tmp_path / "sweep.svg").read_text()


def test_the_commands_read_a_pipe_and_need_no_extra(tmp_path):
    for job, last in (("train", "Learned from"), ("evaluate", "See")):
        command = [
            sys.executable,
            "-c",
            WITHOUT_EXTRAS,
            job,
            "sentiment",
            "-",
            "-o",
            tmp_path / job,
        ]
        done = subprocess.run(command, input=POSTS.write_csv(), capture_output=True, text=True)
        assert (done.returncode, done.stdout) == (0, ""), done.stderr
        assert done.stderr.splitlines()[-1].startswith(last)
    assert [line.split()[0] for line in done.stderr.splitlines()[:3]] == [
        "bundled",
        "linear",
        "commonest_class",
    ]
    drawn = {path.stem for path in (tmp_path / "evaluate").glob("*.svg")}
    assert drawn == {"calibration", "confusion", "coverage"}


@pytest.mark.parametrize(
    ("job", "options", "message"),
    [
        ("train", {"unit": "post"}, "--unit: does not apply to sentiment"),
        ("train", {"task": "locate", "label_map": "0=a"}, "--label-map: does not apply to locate"),
        ("train", {"checkpoint": "kept"}, "only the networks resume"),
        ("train", {"setting": "min_authors=2"}, "Lower values are for"),
        ("train", {"preset": "fast"}, "--preset fast: not known"),
        ("train", {"input": POSTS.head(12)}, "a model needs 20"),
        ("train", {"input": POSTS.filter(label="neutral")}, "Every training post is labelled"),
        ("train", {"input": POSTS.with_columns(author=pl.lit("me"))}, "have 1 authors"),
        ("train", {"input": POSTS.with_columns(label=None)}, "no post with text a label"),
        ("train", {"input": POSTS.rename({"label": "mood"})}, "--label-column NAME"),
        ("evaluate", {"setting": "depth=2"}, "--setting depth: not a setting of linear"),
        ("evaluate", {"method": "bundled", "sweep": "seed=1,2"}, "already trained"),
        ("evaluate", {"split": "time", "sample": 5}, "--split: does not apply with --sample"),
        ("evaluate", {"sweep": "seed"}, "has no values"),
        ("evaluate", {"sweep": {"seed": range(65)}}, "limit is 64"),
        ("evaluate", {"min_confidence": 0.9}, "does not apply without --sample"),
        ("evaluate", {"sample": 0}, "out of range"),
        ("evaluate", {"split_column": "label"}, "Use train, dev and test"),
        (
            "evaluate",
            {"input": POSTS.with_columns(part=pl.lit("train")), "split_column": "part"},
            "no labelled post is marked test",
        ),
    ],
)
def test_faults_are_named_and_leave_no_folder(job, options, message, tmp_path):
    arguments = {"task": "sentiment", "input": POSTS, "output": tmp_path / "out"} | options
    with pytest.raises(IsoglossError, match=message):
        getattr(isogloss, job)(**arguments)
    assert not (tmp_path / "out").exists()


def test_a_class_of_ones_own_does_not_hide_the_usual_dialects_from_the_bundled_model():
    texts = {
        "Egyptian": "انا مش عايز اروح دلوقتي خالص يا عم ده ايه ده",
        "MSA": "أعلنت وزارة الصحة أن عدد الحالات قد ارتفع في هذا الأسبوع",
        "Sudanese": "يا زول داير شنو",
    }
    posts = pl.DataFrame({"text": list(texts.values()), "label": list(texts)})
    scores = isogloss.evaluate("dialect", posts, method="bundled")
    assert figure(scores, "recall_Egyptian")["bundled"] == 1

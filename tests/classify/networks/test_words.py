from dataclasses import replace

import numpy as np
import polars as pl
import pytest

pytest.importorskip("torch")

from weather_posts import posts, training

from isogloss import IsoglossError
from isogloss.classify.model import TextModel
from isogloss.model_folder import ModelFolder
from isogloss.nn import training as loop
from isogloss.nn.vocabulary import Sequences
from isogloss.text.tokens import hash_words, tokenize

METHODS = ["lstm", "inn", "ulmfit", "bilstm", "attention", "self-attention", "transformer"]
SMALL = {"dimensions": 8, "hidden": 16, "epochs": 6, "batch_size": 16, "learning_rate": 0.03}
TEST = posts(30, seed=2)


def fitted(method, data=None, seed=0, **setting):
    return TextModel(method, SMALL | setting, seed=seed).fit(data or training())


def scores(model, *texts):
    return model.classifier.scores(tokenize(pl.Series(texts, dtype=pl.String)))


@pytest.mark.parametrize("method", METHODS)
def test_each_learns_reopens_and_scores_a_text_the_same_in_any_batch(method, tmp_path):
    model = fitted(method, epochs=15)
    model.to_folder("sentiment").save(tmp_path, "")
    reopened = TextModel.from_folder(ModelFolder.load(tmp_path, "sentiment"))
    chances = model.probabilities(TEST.tokens)
    assert (chances.argmax(axis=1) == TEST.labels).all()
    assert (reopened.probabilities(TEST.tokens) == chances).all()
    together = scores(model, "rain " * 500, "", "lovely bus")
    alone = np.vstack([scores(model, ""), scores(model, "lovely bus")])
    assert together[1:] == pytest.approx(alone, abs=1e-4)
    assert scores(model).shape == (0, 3)


@pytest.mark.parametrize("method", METHODS)
def test_the_papers_preset_runs_with_no_dev_posts(method):
    data = replace(training(), dev=TEST.take(np.arange(0)))
    model = TextModel(method, {"epochs": 1}, preset="paper").fit(data)
    assert model.probabilities(TEST.tokens).sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_only_the_informed_network_knows_words_that_it_never_met():
    plain, informed = (scores(fitted(m), "the superb", "the hateful") for m in ("lstm", "inn"))
    assert plain[0] == pytest.approx(plain[1], abs=1e-5)
    assert informed[0, 2] - informed[0, 0] > informed[1, 2] - informed[1, 0] + 1


def test_the_seed_decides_with_cbow_too():
    first, again, other = (scores(fitted("lstm", seed=s, vectors="cbow"), "bus") for s in (0, 0, 1))
    assert (first == again).all() and (first != other).all()


def test_a_files_vectors_carry_to_new_words_and_the_model_outlives_the_file(tmp_path):
    path = tmp_path / "words.vec"
    path.write_text("awful 1 0 0\ngrim 1 0 0\ntuesday 0 1 0\nlovely 0 0 1\nsunny 0 0 1\n")
    saved = fitted("bilstm", vectors=path, dimensions=0, learning_rate=0.01).to_folder("sentiment")
    assert saved.settings["setting"]["vectors"] == "words.vec"
    path.unlink()
    model = TextModel.from_folder(saved)
    assert scores(model, "grim town", "sunny town").argmax(axis=1).tolist() == [0, 2]


@pytest.mark.parametrize(
    ("line", "message"), [("rain 1 0", "2 dimensions, not 8"), ("pluie" + " 1" * 8, "has none of")]
)
def test_vectors_that_do_not_suit_are_refused(tmp_path, line, message):
    (tmp_path / "words.vec").write_text(line)
    with pytest.raises(IsoglossError, match=message):
        fitted("lstm", vectors=tmp_path / "words.vec")


def test_unlabelled_words_are_kept_only_if_ten_authors_used_them():
    unlabelled = pl.Series(["harbour"] * 10 + ["secret"] * 30)
    authors = 1000 + np.concatenate([np.arange(10), np.arange(30) % 9])
    data = replace(training(), unlabelled=unlabelled, unlabelled_authors=authors)
    kept = fitted("ulmfit", data, epochs=1).to_folder("sentiment").arrays["words"]
    assert np.isin(hash_words(["harbour", "secret"]), kept).tolist() == [True, False]


@pytest.mark.parametrize("stop", [15, 35])
def test_ulmfit_resumes_in_any_stage_and_other_data_starts_afresh(tmp_path, monkeypatch, stop):
    data, padded = replace(training(), checkpoint=tmp_path), Sequences.padded
    expected = scores(fitted("ulmfit", epochs=1), "bus")
    batches = []

    def counted(*arguments):
        batches.append(1)
        if len(batches) == stop:
            raise KeyboardInterrupt
        return padded(*arguments)

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(Sequences, "padded", counted)
    with pytest.raises(KeyboardInterrupt):
        fitted("ulmfit", data, epochs=1)
    model = fitted("ulmfit", data, epochs=1)
    # Five epochs of ten batches, the one that was cut short, and dev for calibration.
    assert len(batches) == 50 + 1 + 1
    assert (scores(model, "bus") == expected).all()
    flipped = replace(data, train=replace(data.train, labels=2 - data.train.labels))
    assert (scores(fitted("ulmfit", flipped, epochs=1), "bus") != expected).all()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"dropout": 1}, "dropout=1.0: out of range"),
        ({"epochs": 0}, "epochs=0: out of range"),
        ({"learning_rate": -1}, "learning_rate=-1.0: out of range"),
        ({"heads": 3}, "does not divide hidden=16"),
        ({"vectors": "glove"}, "vectors=glove: no such file"),
    ],
)
def test_bad_settings_are_named(setting, message):
    with pytest.raises(IsoglossError, match=message):
        fitted("transformer", **setting)

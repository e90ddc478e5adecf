import json
import shutil

import polars as pl
import pytest

pytest.importorskip("transformers")

from safetensors.numpy import load_file
from weather_posts import posts, training

from isogloss import IsoglossError
from isogloss.classify.model import TextModel
from isogloss.classify.networks import hub
from isogloss.model_folder import ModelFolder
from isogloss.text.tokens import tokenize

FAST = {"learning_rate": 0.01, "epochs": 15, "batch_size": 16, "mixed_precision": False}


def test_it_learns_leaves_frozen_weights_and_reopens_without_its_source(tiny_bert, tmp_path, capfd):
    source, test = tiny_bert(), posts(30, seed=2)
    capfd.readouterr()
    model = TextModel("encoder", FAST | {"name": source, "frozen_layers": 1}).fit(training())
    assert capfd.readouterr() == ("", "")
    model.to_folder("sentiment").save(tmp_path / "model", "")
    before, saved = (
        load_file(source / "model.safetensors"),
        ModelFolder.load(tmp_path / "model", "sentiment"),
    )
    shutil.rmtree(source)
    changed = [n for n, w in before.items() if (saved.arrays[f"network.bert.{n}"] != w).any()]
    assert changed and all(name.startswith(("encoder.layer.1", "pooler")) for name in changed)
    reopened = TextModel.from_folder(saved)
    chances = reopened.probabilities(test.tokens)
    assert (chances.argmax(axis=1) == test.labels).all()
    assert (chances == model.probabilities(test.tokens)).all()
    assert reopened.probabilities(tokenize(pl.Series(["rain " * 999, ""]))).shape == (2, 3)


def test_a_head_for_other_classes_is_replaced(tiny_bert):
    setting = FAST | {"name": tiny_bert(["a", "b", "c", "d"])}
    model, test = TextModel("encoder", setting).fit(training(2)), posts(10, 2)
    assert (model.probabilities(test.tokens).argmax(axis=1) == test.labels).all()


@pytest.mark.parametrize("name", ["bret", "./bret", "models/bret", "a/b/c", "/none/bret", "~/b.r"])
def test_a_mistyped_path_is_not_taken_to_the_hub(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    monkeypatch.setattr(hub, "AutoModelForSequenceClassification", None)
    with pytest.raises(IsoglossError, match="no such folder"):
        TextModel("encoder", {"name": name}).fit(training())


def test_code_that_comes_with_a_model_is_not_run(tiny_bert, tmp_path):
    source = tiny_bert()
    (source / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (source / "config.json").write_text(json.dumps(config))
    with pytest.raises(IsoglossError, match=r"cannot be opened .*custom code"):
        TextModel("encoder", {"name": source}).fit(training())
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("removed", "message"),
    [("tokenizer*", "tokeniser"), ("model.*", "cannot be opened"), ("config.*", "no config.json")],
)
def test_an_incomplete_folder_is_named(tiny_bert, removed, message):
    source = tiny_bert()
    for file in source.glob(removed):
        file.unlink()
    with pytest.raises(IsoglossError, match=message):
        TextModel("encoder", {"name": source}).fit(training())


def test_bad_settings_are_named(tiny_bert):
    with pytest.raises(IsoglossError, match="needs a model to start from"):
        TextModel("encoder")
    with pytest.raises(IsoglossError, match="has 2 layers"):
        TextModel("encoder", {"name": tiny_bert(), "frozen_layers": 3}).fit(training())

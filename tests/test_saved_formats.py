"""Models that earlier releases saved open and answer as they did; damaged ones are named so."""

import json
import shutil

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from safetensors.numpy import load_file, save_file
from saved_models import MODELS, answers

from isogloss import IsoglossError
from isogloss.model_folder import ARRAYS, FORMAT_VERSION, SETTINGS, ModelFolder

pytestmark = pytest.mark.filterwarnings("ignore::isogloss.IsoglossWarning")
every_model = pytest.mark.parametrize("model", MODELS, ids=lambda m: f"{m.parent.name}/{m.name}")


def test_every_format_has_fixtures():
    formats = {f"format_{version}" for version in range(1, FORMAT_VERSION + 1)}
    assert {model.parent.name for model in MODELS} == formats


@every_model
def test_it_answers_as_it_did(model):
    expected = pl.read_csv(model.with_suffix(".csv"))
    # A locator's probabilities also depend on the atlas, and an encoder's on the processor.
    tolerance = 0.01 if model.name.startswith("locate") else 0.001
    assert_frame_equal(answers(model), expected, check_dtypes=False, abs_tol=tolerance)


def edit_json(folder, change):
    saved = json.loads((folder / SETTINGS).read_bytes())
    change(saved)
    (folder / SETTINGS).write_text(json.dumps(saved))


def cut(file):
    file.write_bytes(file.read_bytes()[:-9])


def arrays_of_another(folder):
    other = "topics-nmf" if folder.name.startswith("locate") else "locate-mlp"
    shutil.copy(MODELS[0].with_name(other) / ARRAYS, folder)


DAMAGE = {
    "cut arrays": lambda folder: cut(folder / ARRAYS),
    "no arrays": lambda folder: (folder / ARRAYS).unlink(),
    "cut settings": lambda folder: cut(folder / SETTINGS),
    "not JSON": lambda folder: (folder / SETTINGS).write_bytes(b"\xff\x00"),
    "a JSON list": lambda folder: (folder / SETTINGS).write_text("[]"),
    "no settings": lambda folder: edit_json(folder, lambda saved: saved["settings"].clear()),
    "no method": lambda folder: edit_json(folder, lambda saved: saved.pop("method")),
    "another's arrays": arrays_of_another,
}


def shorten_an_array(folder):
    arrays = load_file(folder / ARRAYS)
    largest = max(arrays, key=lambda name: arrays[name].size)
    save_file(arrays | {largest: arrays[largest][:-1].copy()}, folder / ARRAYS)


def flip_a_bit(folder):
    *start, last = (folder / ARRAYS).read_bytes()
    (folder / ARRAYS).write_bytes(bytes([*start, last ^ 1]))


# Only a checksum can tell these from a whole model.
SLIGHT_DAMAGE = {
    "short arrays": shorten_an_array,
    "changed arrays": flip_a_bit,
    "a setting lost": lambda folder: edit_json(folder, lambda saved: saved["settings"].popitem()),
}


@every_model
@pytest.mark.parametrize("has_checksum", [True, False], ids=["checksum", "none"])
def test_damage_is_named(model, has_checksum, tmp_path):
    saved = ModelFolder.load(model, model.name.partition("-")[0])
    for name, damage in (DAMAGE | SLIGHT_DAMAGE if has_checksum else DAMAGE).items():
        if "arrays" in name and not saved.arrays:  # vader learns none
            continue
        folder = tmp_path / name / model.name
        saved.save(folder, "")
        if not has_checksum:
            edit_json(folder, lambda saved: saved.pop("checksum"))
        damage(folder)
        with pytest.raises(IsoglossError, match=r"model is damaged \(.*\). Copy or train") as fault:
            answers(folder, model.with_name("posts.csv"))
            pytest.fail(f"{name}: was not noticed")
        assert str(fault.value).startswith(str(folder))


@every_model
def test_a_newer_one_asks_for_an_upgrade(model, tmp_path):
    folder = shutil.copytree(model, tmp_path / model.name)
    edit_json(folder, lambda saved: saved.update(format_version=FORMAT_VERSION + 1, settings=0))
    with pytest.raises(IsoglossError, match="Upgrade isogloss"):
        answers(folder, model.with_name("posts.csv"))

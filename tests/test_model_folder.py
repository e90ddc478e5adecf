import json

import numpy as np
import pytest

from isogloss import IsoglossError
from isogloss.model_folder import ModelFolder


@pytest.fixture
def folder(tmp_path):
    ModelFolder("sentiment", "linear", {"a": 1}, {"w": np.arange(6.0).reshape(2, 3).T}).save(
        tmp_path, "card"
    )
    return tmp_path


def test_round_trip(folder):
    saved = ModelFolder.load(folder, "sentiment")
    assert saved.settings == {"a": 1}
    assert saved.arrays["w"].tolist() == [[0, 3], [1, 4], [2, 5]]


def test_another_task(folder):
    with pytest.raises(IsoglossError, match="a sentiment model"):
        ModelFolder.load(folder, "locate")


def test_a_newer_format(folder):
    (folder / "model.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(IsoglossError, match="Upgrade"):
        ModelFolder.load(folder, "sentiment")


@pytest.mark.parametrize("name", ["model.json", "arrays.safetensors"])
def test_a_cut_file(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:20])
    with pytest.raises(IsoglossError, match="damaged"):
        ModelFolder.load(folder, "sentiment")

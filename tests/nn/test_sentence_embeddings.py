from functools import partial

import numpy as np
import polars as pl
import pytest
from huggingface_hub import cached_assets_path
from topic_posts import tiny_embeddings

from isogloss import IsoglossError
from isogloss.nn import sentence_embeddings
from isogloss.nn.sentence_embeddings import SentenceEmbedder


def test_each_text_is_embedded_once_for_each_set_of_weights(tmp_path, monkeypatch):
    elsewhere = partial(cached_assets_path, assets_dir=tmp_path / "cache")
    monkeypatch.setattr(sentence_embeddings, "cached_assets_path", elsewhere)
    folder, asked = tiny_embeddings(tmp_path / "model"), []
    first = SentenceEmbedder(folder)(pl.Series(["jab", "bus", "jab"]))
    assert np.array_equal(first[0], first[2]) and not np.array_equal(first[0], first[1])

    embedder = SentenceEmbedder(folder)
    model, encode = embedder.load(), embedder.load().encode
    monkeypatch.setattr(
        model, "encode", lambda texts, **k: asked.extend(texts) or encode(texts, **k)
    )
    assert np.array_equal(embedder(pl.Series(["bus", "rain", "jab"]))[[2, 0]], first[:2])
    assert asked == ["rain"]
    next(model.parameters()).data += 1
    embedder(pl.Series(["bus"]))
    assert asked == ["rain", "bus"]


@pytest.mark.parametrize("name", ["minilm", "./minilm", "models/minilm", "/no/such"])
def test_a_mistyped_folder_is_not_looked_for_on_the_hub(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    monkeypatch.setattr(sentence_embeddings, "SentenceTransformer", None)
    with pytest.raises(IsoglossError, match="no such folder"):
        SentenceEmbedder(name).load()


def test_a_model_that_was_not_named_is_never_downloaded(monkeypatch):
    def absent(name, *, device, local_files_only):
        assert local_files_only
        raise OSError

    monkeypatch.setattr(sentence_embeddings, "SentenceTransformer", absent)
    with pytest.raises(IsoglossError, match="To download them, give the setting"):
        SentenceEmbedder().load()

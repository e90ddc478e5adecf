"""Every network's loss must survive the trip to an executor. These tests need no Spark."""

import io

import numpy as np
import pytest
import torch
from pyspark import cloudpickle
from small_world import world
from tiny_bert import save_tiny_bert
from weather_posts import posts, training

import isogloss
from isogloss.classify.model import TextModel
from isogloss.nn.executors import EXECUTORS
from isogloss.nn.team import Team
from isogloss.text.tokens import tokenize


class Copying:
    """Trains a copy of the trainer, as an executor does, and counts the networks."""

    trained = 0

    def steps(self, trainer, run):
        torch.save(trainer, packed := io.BytesIO(), pickle_module=cloudpickle)
        copy = torch.load(io.BytesIO(packed.getvalue()), weights_only=False)
        own = copy.start()
        own.load(run.state())
        epochs = sum(copy.steps(own, Team()))
        run.load(own.state())
        self.trained += 1
        yield epochs


def both_ways(fit):
    alone, token = fit(), EXECUTORS.set(executors := Copying())
    try:
        np.testing.assert_allclose(fit(), alone, atol=1e-5)
    finally:
        EXECUTORS.reset(token)
    return executors.trained


@pytest.mark.parametrize("method", ["lstm", "inn", "ulmfit", "attention", "transformer"])
def test_a_text_network_learns_the_same_elsewhere(method):
    small = {"dimensions": 8, "hidden": 8, "epochs": 1, "batch_size": 64}
    tokens = tokenize(posts(30, seed=2).texts)
    assert both_ways(lambda: TextModel(method, small).fit(training()).classifier.scores(tokens))


@pytest.mark.parametrize(("method", "networks"), [("deepgeoloc", 2), ("mlp", 1), ("dcca", 0)])
def test_a_locator_learns_the_same_elsewhere(method, networks):
    known = world()
    homes = known.select("author", region="true_region").unique("author", maintain_order=True)[::2]
    setting = {"epochs": 1}
    if method == "deepgeoloc":
        setting |= {"senses": "off", "width": 8, "dimensions": 8, "embedding_epochs": 1}

    def fit():
        text = known.select("id", "author", "text")
        return isogloss.locate(text, method=method, setting=setting, labels=homes, min_confidence=0)

    assert both_ways(lambda: fit()["confidence"].to_numpy()) == networks


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    words = sorted(set(" ".join(posts(30, seed=2).texts).lower().split()))
    return str(save_tiny_bert(tmp_path_factory.mktemp("bert"), words))


def test_an_encoder_learns_the_same_elsewhere(bert):
    setting, tokens = {"name": bert, "epochs": 1}, tokenize(posts(30, seed=2).texts)
    assert both_ways(
        lambda: TextModel("encoder", setting).fit(training()).classifier.scores(tokens)
    )


def test_neural_topics_are_the_same_elsewhere(bert):
    text, setting = world().select("id", "author", "text"), {"embeddings": bert, "cache": False}
    how = {"method": "ctm", "topics": 3, "setting": setting | {"epochs": 1}}
    assert both_ways(lambda: isogloss.topics(text[:600], **how).posts["topic"].to_numpy())

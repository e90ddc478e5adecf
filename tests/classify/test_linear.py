import numpy as np
import polars as pl

from isogloss.classify import restore
from isogloss.classify.lexicon import Lexicon
from isogloss.classify.linear import LinearClassifier
from isogloss.model_folder import ModelFolder
from isogloss.text.tokens import hash_words, tokenize


def test_it_learns_and_survives_saving(synthetic, tmp_path):
    train, test = synthetic.head(1000), synthetic.tail(500)
    model = LinearClassifier().fit(tokenize(train["text"]), train["true_mood"])
    model.to_folder("sentiment").save(tmp_path, "card")
    chances = restore(ModelFolder.load(tmp_path, "sentiment")).probabilities(tokenize(test["text"]))
    np.testing.assert_allclose(chances, model.probabilities(tokenize(test["text"])), atol=1e-3)
    assert (
        np.array(model.classes)[chances.argmax(axis=1)] == test["true_mood"].to_numpy()
    ).mean() > 0.98


def test_negation_reaches_to_the_end_of_the_clause():
    lexicon = Lexicon(hash_words(["not", "good"]), np.float32([0, 0.5]), np.array([True, False]))
    negated, features = lexicon.read(tokenize(pl.Series(["not very good, good"])))
    assert negated.tolist() == [False, True, True, False, False]
    np.testing.assert_allclose(features[0, [0, 4]], np.log1p(0.5), rtol=1e-6)

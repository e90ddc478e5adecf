import numpy as np
import polars as pl
import pytest

from isogloss import IsoglossError
from isogloss.classify.classifier import Labelled, Training
from isogloss.classify.lexicon import Lexicon
from isogloss.classify.linear import LinearClassifier
from isogloss.classify.linear.bags import look_up, shared_features, times
from isogloss.classify.linear.blend import learn_trust
from isogloss.classify.linear.grams import hash_grams
from isogloss.classify.linear.regression import regress
from isogloss.classify.model import TextModel
from isogloss.model_folder import ModelFolder
from isogloss.stats.softmax import softmax
from isogloss.text.tokens import hash_words, tokenize

MOODS = ["negative", "neutral", "positive"]


def training(texts, labels, authors=None, classes=("a", "b")):
    authors = np.arange(len(texts)) if authors is None else np.array(authors)
    train = Labelled(pl.Series(texts), np.array(labels), authors)
    return Training([*classes], train, train.take(np.arange(0)), pl.Series(dtype=pl.String))


def grams_of(*texts, longest=0):
    tokens = tokenize(pl.Series(texts))
    kept = np.ones(len(tokens.hashes), np.bool_)
    return hash_grams(tokens, kept, ~kept, 2, longest)


def test_it_learns_without_dev_and_survives_saving(synthetic, tmp_path):
    labels = synthetic["true_mood"].cast(pl.Enum(MOODS)).to_physical().to_numpy().astype(int)
    given = training(synthetic["text"][:1000], labels[:1000], classes=MOODS)
    model, test = (
        TextModel(setting={"lexicon": True}).fit(given),
        tokenize(synthetic["text"][-500:]),
    )
    model.to_folder("sentiment").save(tmp_path, "card")
    chances = TextModel.from_folder(ModelFolder.load(tmp_path, "sentiment")).probabilities(test)
    np.testing.assert_array_equal(chances, model.probabilities(test))
    assert (chances.argmax(axis=1) == labels[-500:]).mean() > 0.98


def test_a_word_of_nine_authors_leaves_no_trace_however_often_they_use_it():
    texts = ["zq xw"] * 90 + ["fine day"] * 10 + ["bad day"] * 10
    authors = [*range(9)] * 10 + [*range(10, 30)]
    model = LinearClassifier().fit(training(texts, [0] * 100 + [1] * 10, authors))
    sizes = look_up(grams_of("zq xw", "fine", longest=5), model.features).sizes
    assert sizes[0] == 0 < sizes[1]


def test_rare_words_may_be_tried_but_not_saved():
    given = training(["sun", "fog"] * 5, [0, 1] * 5)
    with pytest.raises(IsoglossError, match="10 authors used"):
        LinearClassifier().fit(given)
    with pytest.raises(IsoglossError, match="cannot be saved"):
        LinearClassifier(min_authors=1).fit(given).state()


@pytest.mark.parametrize("setting", [{"penalty": 0}, {"shortest": 0}, {"longest": 99}])
def test_bad_settings_are_named(setting):
    with pytest.raises(IsoglossError, match=next(iter(setting))):
        LinearClassifier(**setting)


def test_a_repeated_word_counts_once_and_its_links_each_time():
    grams = grams_of("ab ab", "", longest=2)
    bags = look_up(grams, shared_features(grams, np.arange(2), 1))
    # The word, its frame, _a, ab and b_; then three links for each of two tokens.
    assert bags.sizes.tolist() == [11, 0]
    product = times(bags, np.ones((bags.width, 5), np.float32))
    np.testing.assert_allclose(product, [[11 / np.sqrt(111)] * 5, [0] * 5], rtol=1e-6)


def test_feature_hashes_are_part_of_the_model_format():
    grams = grams_of("hi لا", longest=3)
    hashes = np.concatenate([grams.parts, *grams.links()])
    assert np.bitwise_xor.reduce(hashes) == 1386821665684622535


def test_regression_reaches_the_optimum():
    grams = grams_of(*["good day", "bad day", "good"] * 20)
    bags = look_up(grams, shared_features(grams, np.arange(60), 1))
    targets = np.float32([[0.9, 0.1], [0, 2], [0.6, 0.4]] * 20)
    matrix, dense = times(bags, np.eye(bags.width)), np.ones((60, 1), np.float32)
    weights, bias = regress(bags, dense, np.arange(60), targets, np.ones(bags.width), 0.5, 0)
    error = targets - softmax(matrix @ weights + bias) * targets.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(matrix.T @ error, 0.5 * weights, atol=0.03)


def test_trust_goes_to_the_expert_who_knows():
    random = np.random.default_rng(0)
    opinions = random.standard_normal((5000, 2, 3))
    trust, _ = learn_trust(opinions, softmax(2 * opinions[:, :, 2]))
    np.testing.assert_allclose(trust, [0, 0, 2], atol=0.2)


def test_negation_reaches_to_the_end_of_the_clause():
    lexicon = Lexicon(hash_words(["not", "good"]), np.float32([0, 0.5]), np.array([True, False]))
    negated, features = lexicon.read(tokenize(pl.Series(["not very good, good"])))
    assert negated.tolist() == [False, True, True, False, False]
    np.testing.assert_allclose(features[0, [0, 4]], np.log1p(0.5), rtol=1e-6)

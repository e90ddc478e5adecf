import numpy as np
import polars as pl
from scipy.sparse import csr_array

from isogloss.tasks.topics.association import association
from isogloss.tasks.topics.naming import Topic, found_topics
from isogloss.tasks.topics.vocabulary import Vocabulary
from isogloss.text.tokens import hash_words, tokenize


def vocabulary_of(text):
    words = text.split()
    return Vocabulary(words, hash_words(words), np.arange(len(words)), np.zeros(len(words), bool))


def test_a_name_repeats_no_word():
    vocabulary = vocabulary_of("masks mask toilet toiletpaper donate donation")
    assert Topic.of(np.arange(6, 0, -1), vocabulary, "found").name == "masks, toilet, donate"


def test_a_topic_that_its_words_do_not_describe_is_marked():
    vocabulary = vocabulary_of("a b c d e f g h i j other")
    table = pl.DataFrame({"text": ["a"] * 2 + ["other"] * 9, "weight": np.ones(11, np.float32)})
    documents = vocabulary.documents(tokenize(table["text"]), table)
    weights, groups = np.tile(np.arange(11, 0, -1), (3, 1)), np.array([0] + [1] * 10)
    names = [topic.name for topic in found_topics(weights, groups, documents, vocabulary)]
    assert names == ["a, b, c", "mixed: a, b, c", "empty: a, b, c"]


def test_association_is_npmi_shrunk_by_the_pairs_count():
    presence = csr_array(np.array([[1, 1, 0]] * 3 + [[0, 0, 1]] * 5, np.float32))
    # Two words that are always together have an NPMI of 1, of which three posts earn half.
    expected = [[0, 0.5, 0], [0.5, 0, 0], [0, 0, 0]]
    np.testing.assert_allclose(association(presence, np.ones(8, np.float32)), expected, atol=1e-6)

"""The peers of the topic benchmarks, as their documentation runs them.

Each fits a corpus, and returns its words' weights, a function that gives posts their topics, and
the seconds that the fitting alone took.
"""

import time
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr
from io import StringIO
from typing import NamedTuple

import numpy as np
import tomotopy
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfTransformer
from topics_data import Corpus

from isogloss.compare.topics import measures
from isogloss.tasks.topics.methods.base import Documents, TopicMethod
from isogloss.tasks.topics.methods.lda import word_lists

LDA_ITERATIONS = 500


class Fitted(NamedTuple):
    word_weights: np.ndarray
    topic_of: Callable[[Documents], np.ndarray]  # for posts that have words
    seconds: float

    def assign(self, documents: Documents) -> np.ndarray:
        found = np.full(len(documents), -1, np.int32)
        found[documents.has_words] = self.topic_of(documents.take(documents.has_words))
        return found


def ours(method: TopicMethod, train: Documents) -> Fitted:
    start = time.perf_counter()
    method.fit(train)
    return Fitted(method.word_weights, method.assign, time.perf_counter() - start)


def sklearn_nmf(corpus: Corpus, seed: int) -> Fitted:
    start, tfidf = time.perf_counter(), TfidfTransformer()
    with warnings.catch_warnings(action="ignore"):
        model = NMF(corpus.topics, random_state=seed).fit(tfidf.fit_transform(corpus.train.counts))

    def topic_of(posts: Documents) -> np.ndarray:
        return model.transform(tfidf.transform(posts.counts)).argmax(axis=1)

    return Fitted(model.components_, topic_of, time.perf_counter() - start)


def tomotopy_lda(
    corpus: Corpus, seed: int, iterations: int = LDA_ITERATIONS, workers: int = 1
) -> Fitted:
    model = tomotopy.LDAModel(k=corpus.topics, seed=seed)
    for words in word_lists(corpus.train):
        model.add_doc(words)
    start = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):
        model.train(iterations, workers=workers)
    seconds = time.perf_counter() - start
    weights = np.zeros((corpus.topics, len(corpus.vocabulary)))
    weights[:, list(map(int, model.used_vocabs))] = [
        model.get_topic_word_dist(topic) for topic in range(corpus.topics)
    ]

    def topic_of(posts: Documents) -> np.ndarray:
        documents = [model.make_doc(words) for words in word_lists(posts)]
        return np.argmax(model.infer(documents, workers=1)[0], axis=1)

    return Fitted(weights, topic_of, seconds)


def combined_tm(corpus: Corpus, seed: int, embed: Callable, epochs: int) -> Fitted:
    import torch
    from contextualized_topic_models.datasets.dataset import CTMDataset
    from contextualized_topic_models.models.ctm import CombinedTM
    from scipy.sparse import csr_matrix

    def dataset(posts: Documents) -> CTMDataset:
        words = dict(enumerate(corpus.vocabulary.words))
        return CTMDataset(embed(posts.table["text"]), csr_matrix(posts.counts), words)

    torch.manual_seed(seed)
    train = dataset(corpus.train)
    model = CombinedTM(
        bow_size=len(corpus.vocabulary),
        contextual_size=train.X_contextual.shape[1],
        n_components=corpus.topics,
        num_epochs=epochs,
        num_data_loader_workers=0,
    )
    start = time.perf_counter()
    with redirect_stderr(StringIO()):
        model.fit(train, do_train_predictions=False)

    def topic_of(posts: Documents) -> np.ndarray:
        with redirect_stderr(StringIO()):
            return model.get_doc_topic_distribution(dataset(posts)).argmax(axis=1)

    return Fitted(model.get_topic_word_matrix(), topic_of, time.perf_counter() - start)


def leading_words(word_weights: np.ndarray) -> measures.Leaders:
    return np.argsort(-word_weights, axis=1, kind="stable")[:, : measures.TOP_WORDS]


def coherence(word_weights: np.ndarray, held_out: Documents) -> dict[str, float]:
    leaders = leading_words(word_weights)
    pairs, distinct = (
        measures.Coherence(leaders, held_out.presence),
        measures.distinct_share(leaders),
    )
    npmi, floored = pairs.by_pair().mean(), (pairs.by_pair() * (pairs.both.sum(axis=1) > 0)).mean()
    return {
        "npmi": npmi,
        "distinct": distinct,
        "product": npmi * distinct,
        "floored": floored * distinct,
    }

"""Word2vec and FastText through gensim, for words given by their spellings."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import numpy as np
from gensim.models import FastText, Word2Vec
from gensim.models.fasttext import ft_ngram_hashes
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.nn.vocabulary import Sequences
from isogloss.nn.word_vectors import Vectors
from isogloss.stats.sparse import from_entries

_SLICE = 10_000  # texts that are spelled at once


@dataclass(frozen=True)
class Subwords:
    """FastText's character n-grams, hashed into buckets (Bojanowski et al. 2017)."""

    shortest: int
    longest: int
    buckets: int

    def count(self, spellings: list[str]) -> csr_array:
        """Return shape (words, buckets)."""
        found = [ft_ngram_hashes(s, self.shortest, self.longest, self.buckets) for s in spellings]
        words = np.repeat(np.arange(len(found)), list(map(len, found)))
        buckets = np.fromiter(chain.from_iterable(found), np.int32, len(words))
        return from_entries(words, buckets, 1, (len(found), self.buckets))


@dataclass(frozen=True)
class Learned:
    words: Vectors  # (spellings, dimensions)
    contexts: Vectors  # the same shape: what each word is as another's neighbour
    subwords: Vectors  # (buckets, dimensions); no rows for Word2vec


@dataclass(frozen=True)
class Spelled:
    corpus: Sequences
    spellings: NDArray[Any]

    def __iter__(self) -> Iterator[list[str]]:
        for first in range(0, len(self.corpus), _SLICE):
            ends = self.corpus.offsets[first : first + _SLICE + 1]
            words = self.spellings[self.corpus.words[ends[0] : ends[-1]]].tolist()
            yield from (words[start:stop] for start, stop in pairwise((ends - ends[0]).tolist()))


def learn_vectors(
    corpus: Sequences,
    spellings: list[str],
    subwords: Subwords | None,
    *,
    skip_gram: bool,
    dimensions: int,
    window: int,
    epochs: int,
    seed: int,
) -> Learned:
    """Train FastText if given `subwords`, or else Word2vec. Every spelling must occur.

    gensim's learning rate of 0.025 and five negative samples are kept.
    """
    texts = Spelled(corpus, np.array(spellings, object))
    shared = {
        "sg": int(skip_gram),
        "vector_size": dimensions,
        "window": window,
        "epochs": epochs,
        "min_count": 1,
        "seed": seed % 2**32,
        "workers": 1,  # with more, the same seed gives other vectors
    }
    if subwords:
        sizes = {"min_n": subwords.shortest, "max_n": subwords.longest, "bucket": subwords.buckets}
        model = FastText(sentences=texts, **sizes, **shared)
        words, grams = model.wv.vectors_vocab, model.wv.vectors_ngrams
    else:
        model = Word2Vec(texts, **shared)
        words, grams = model.wv.vectors, model.wv.vectors[:0]
    order = [model.wv.key_to_index[spelling] for spelling in spellings]
    return Learned(words[order], model.syn1neg[order], grams)

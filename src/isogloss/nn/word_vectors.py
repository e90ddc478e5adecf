"""Word vectors: learned from a corpus, read from a file, and as a network's first layer."""

import gzip
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from isogloss.errors import IsoglossError
from isogloss.nn.vocabulary import PADDING, Sequences
from isogloss.text.tokens import MENTION, Tokens

Vectors = NDArray[np.float32]

SPREAD = 0.3  # the standard deviation to which given vectors are scaled
_RANDOM_SPREAD = 0.05  # small, so that a word that training never met says little
_SHAPE = re.compile(rb"(\xef\xbb\xbf)?\d+ (\d+)\s+")
_SNIFFED_BYTES = 1000


class WordVectors(nn.Module):
    """Word numbers of any shape give vectors of that shape and (width,).

    The first `learned` words are trained. The `fixed` ones after them come from a file and stay as
    they came: trained, they would show which rare words the posts held.
    """

    def __init__(self, learned: int, width: int, fixed: int = 0) -> None:
        super().__init__()
        self.learned = nn.Parameter(torch.randn(learned, width) * _RANDOM_SPREAD)
        self.fixed = nn.Parameter(torch.zeros(fixed, width), requires_grad=False)

    @torch.no_grad()
    def start_from(self, numbers: NDArray[np.int64], vectors: Vectors) -> None:
        table = torch.cat([self.learned, self.fixed])
        table[numbers] = torch.tensor(vectors * (SPREAD / (vectors.std() or 1))).to(table)
        self.learned.copy_(table[: len(self.learned)])
        self.fixed.copy_(table[len(self.learned) :])

    def forward(self, words: Tensor) -> Tensor:
        is_fixed = words >= len(self.learned)
        vectors = nn.functional.embedding(words.masked_fill(is_fixed, PADDING), self.learned)
        if not len(self.fixed):
            return vectors
        given = self.fixed[(words - len(self.learned)).clamp(min=0)]
        return torch.where(is_fixed[..., None], given, vectors)


class _Sentences:
    def __init__(self, corpus: Sequences) -> None:
        self.corpus = corpus

    def __iter__(self) -> Iterator[list[int]]:
        return (text.tolist() for text in np.split(self.corpus.words, self.corpus.offsets[1:-1]))


def cbow(
    corpus: Sequences, width: int, seed: int, epochs: int = 10
) -> tuple[NDArray[np.int64], Vectors]:
    """Mikolov et al.'s (2013) continuous bag of words. Returns word numbers and their vectors."""
    from gensim.models import Word2Vec

    model = Word2Vec(
        _Sentences(corpus),
        vector_size=width,
        min_count=1,
        epochs=epochs,
        seed=seed % 2**32,
        workers=1,  # with more, the same seed gives other vectors
    )
    # Vectors from a small corpus all lean one way, which says nothing of any word.
    return np.array(model.wv.index_to_key), model.wv.vectors - model.wv.vectors.mean(axis=0)


def read_word2vec(
    path: Path, limit: int, tokenize: Callable[[pl.Series], Tokens]
) -> tuple[NDArray[np.uint64], Vectors]:
    """Return hashes and vectors for the first `limit` words of a text or binary file, or its .gz.

    Where spellings fold together the first wins, since these files list the commonest first.
    """
    from gensim.models import KeyedVectors

    try:
        read = KeyedVectors.load_word2vec_format(
            str(path.resolve()),
            encoding="utf-8-sig",
            unicode_errors="replace",
            **_layout(path, limit),
        )
        if not np.isfinite(read.vectors).all():
            raise ValueError("some values are not numbers")
    except (OSError, ValueError, EOFError, TypeError) as error:
        raise IsoglossError(
            f"{path}: cannot be read as word vectors ({str(error)[:80]}). Give a file in "
            "word2vec's text or binary format."
        ) from error
    tokens = tokenize(pl.Series(read.index_to_key, dtype=pl.String))
    whole = np.flatnonzero((np.diff(tokens.offsets)[tokens.rows] == 1) & (tokens.kinds != MENTION))
    firsts = whole[np.sort(np.unique(tokens.hashes[whole], return_index=True)[1])]
    return tokens.hashes[firsts], read.vectors[tokens.rows[firsts]]


def _layout(path: Path, limit: int) -> dict[str, Any]:
    """Tell gensim whether the file is binary, and whether it starts with its shape."""
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        shape = _SHAPE.fullmatch(file.readline(_SNIFFED_BYTES))
        if shape is None:  # as GloVe writes them; gensim would count blank lines at the end
            file.seek(0)
            lines = sum(not line.isspace() for line in islice(file, limit))
            return {"no_header": True, "limit": lines}
        values = file.read(_SNIFFED_BYTES).partition(b" ")[2].partition(b"\n")[0]
    # A binary value may start with the byte of a line break, so text must also be long enough.
    is_text = len(values) >= min(int(shape[2]), 100) and not values.strip(b"0123456789.+-eE \r")
    return {"binary": not is_text, "limit": limit}

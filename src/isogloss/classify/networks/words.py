"""What the networks that read a text word by word have in common."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from torch import Tensor, nn

from isogloss.classify.classifier import Arrays, Floats, Training
from isogloss.classify.limits import check_numbers
from isogloss.classify.networks.corpus import Corpus
from isogloss.classify.networks.fitting import (
    Logits,
    fit_labels,
    load_weights,
    score_rows,
    weights_of,
)
from isogloss.errors import IsoglossError
from isogloss.nn.batches import Examples
from isogloss.nn.dense import ByteDropout
from isogloss.nn.device import seeded, to_tensor
from isogloss.nn.training import Schedule
from isogloss.nn.vocabulary import UNKNOWN, Sequences, Vocabulary
from isogloss.nn.word_vectors import WordVectors, cbow, read_word2vec
from isogloss.text.tokens import Tokens

_DIMENSIONS = 64
_SCORING_BATCH = 256


class TextNetwork(nn.Module):
    """Word numbers (texts, steps) and lengths (texts,) give log-odds (texts, classes).

    The body takes the words' vectors, the lengths, and whatever else is known of each text.
    """

    def __init__(self, vectors: WordVectors, dropout: float, body: nn.Module) -> None:
        super().__init__()
        self.vectors, self.dropout, self.body = vectors, ByteDropout(dropout), body

    def forward(self, words: Tensor, lengths: Tensor, *knowledge: Tensor) -> Tensor:
        return self.body(self.dropout(self.vectors(words)), lengths, *knowledge)  # type: ignore[no-any-return]


@dataclass(kw_only=True, eq=False)
class WordNetwork:
    PAPER: ClassVar[dict[str, Any]] = {}

    vectors: str = "random"  # or "cbow", or the path of a file in word2vec's format
    dimensions: int = 0  # of a word's vector; 0 is the file's, or else 64
    vocabulary: int = 100_000  # at most, from the posts and again from a file
    max_words: int = 64  # of a text; the rest are not read
    hidden: int = 64
    dropout: float = 0.4
    learning_rate: float = 0.004
    epochs: int = 30  # at most
    patience: int = 2
    batch_size: int = 64
    weight_decay: float = 0.01
    seed: int = 0

    def __post_init__(self) -> None:
        check_numbers(asdict(self))

    def fit(self, training: Training) -> Self:
        if self.vectors not in ("random", "cbow") and not Path(self.vectors).expanduser().is_file():
            raise IsoglossError(
                f"--setting vectors={self.vectors}: no such file. Give random, cbow or a file of "
                "word vectors in word2vec's format."
            )
        corpus = Corpus.of(training)
        self._start(corpus, len(training.classes))
        self._learn(training, corpus)
        return self

    def scores(self, tokens: Tokens) -> Floats:
        return score_rows(*self._read(tokens), self._shape["classes"], _SCORING_BATCH)

    def state(self) -> tuple[dict[str, Any], Arrays]:
        return self._shape, weights_of(self._network) | {"words": self._words.hashes}

    def restore(self, values: dict[str, Any], arrays: Arrays) -> Self:
        self._words = Vocabulary(arrays["words"])
        self._build(**values)
        load_weights(self._network, arrays)
        return self

    def _body(self, width: int, classes: int) -> nn.Module:
        raise NotImplementedError

    def _knowledge(self, tokens: Tokens) -> list[Floats]:
        """Return what else the body is told, as arrays with a row for each text."""
        return []

    def _start(self, corpus: Corpus, classes: int) -> None:
        self._words = own = Vocabulary.fit(corpus.tokens, corpus.authors, self.vocabulary)
        if self.vectors == "random":
            self._build(len(own), self.dimensions or _DIMENSIONS, classes)
            return
        if self.vectors == "cbow":
            numbers, vectors = cbow(
                own.encode(corpus.tokens), self.dimensions or _DIMENSIONS, self.seed
            )
        else:
            hashes, vectors = self._read_vectors(corpus)
            new = hashes[own.numbers(hashes) == UNKNOWN]
            self._words = Vocabulary(np.concatenate([own.hashes, new]))
            numbers = self._words.numbers(hashes)
        self._build(len(own), vectors.shape[1], classes)
        self._network.vectors.start_from(numbers, vectors)

    def _read_vectors(self, corpus: Corpus) -> tuple[NDArray[np.uint64], Floats]:
        path = Path(self.vectors).expanduser()
        hashes, vectors = read_word2vec(path, self.vocabulary, corpus.tokenize)
        if self.dimensions not in (0, vectors.shape[1]):
            raise IsoglossError(
                f"{path}: its vectors have {vectors.shape[1]} dimensions, not {self.dimensions}. "
                f"Give --setting dimensions={vectors.shape[1]}."
            )
        if not np.isin(self._words.hashes, hashes).any():
            raise IsoglossError(
                f"{path}: has none of the posts' common words. Give vectors for their language."
            )
        return hashes, vectors

    def _build(self, learned: int, width: int, classes: int) -> None:
        self._shape = {"learned": learned, "width": width, "classes": classes}
        with seeded(self.seed):
            vectors = WordVectors(learned, width, len(self._words) - learned)
            self._network = TextNetwork(vectors, self.dropout, self._body(width, classes))

    def _learn(self, training: Training, corpus: Corpus) -> None:
        reading = self._read(training.train.tokens, training.dev.tokens)
        fit_labels(self._network, *reading, training, self._schedule(), seed=self.seed, recipe=self)

    def _schedule(self) -> Schedule:
        return Schedule(
            self.learning_rate,
            self.epochs,
            self.batch_size,
            self.patience,
            weight_decay=self.weight_decay,
            mixed_precision=False,
            max_gradient=1.0,
        )

    def _read(self, *parts: Tokens) -> tuple[Logits, NDArray[np.int64]]:
        """Return the network as a function of row numbers, and each row's length."""
        texts = Sequences.joined([self._words.encode(tokens) for tokens in parts])
        knowledge = [
            np.concatenate(each) for each in zip(*map(self._knowledge, parts), strict=True)
        ]

        def logits(rows: Examples) -> Tensor:
            known = (to_tensor(each[rows]) for each in knowledge)
            return self._network(*texts.padded(rows, self.max_words), *known)  # type: ignore[no-any-return]

        return logits, texts.sizes

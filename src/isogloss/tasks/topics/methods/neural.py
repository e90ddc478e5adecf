"""CTM (Bianchi, Terragni and Hovy 2021), and SNTM, which adds a head that predicts labels."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from isogloss.errors import IsoglossError
from isogloss.nn.device import seeded, to_array, to_tensor
from isogloss.nn.prodlda import UNLABELLED, Encoder, ProdLda
from isogloss.nn.sentence_embeddings import SentenceEmbedder
from isogloss.nn.training import Examples, Schedule, train
from isogloss.tasks.topics.methods.base import Documents, Floats, TopicMethod, check_positive
from isogloss.tasks.topics.ranking import telling_words

MAX_CLASSES = 200
_SCORED_AT_ONCE = 2048


@dataclass(kw_only=True, eq=False)
class CombinedTopics(TopicMethod):
    topics: int | None = None
    seed: int = 0
    embeddings: str = ""
    cache: bool = True
    epochs: int = 40
    learning_rate: float = 0.005
    batch_size: int = 128
    hidden: int = 100
    dropout: float = 0.2

    label_weight = 0.0  # a setting of the subclass only

    def __post_init__(self) -> None:
        super().__init__(topics=self.topics, seed=self.seed)
        check_positive(epochs=self.epochs, learning_rate=self.learning_rate, hidden=self.hidden)
        if self.batch_size < 4 or not 0 <= self.dropout < 1:
            raise IsoglossError(
                f"The settings batch_size={self.batch_size} and dropout={self.dropout}: out of "
                "range. Give 4 or more, and from 0 to under 1."
            )
        self.embedder = SentenceEmbedder(self.embeddings, cache=self.cache)
        self.schedule = Schedule(
            self.learning_rate, self.epochs, self.batch_size, mixed_precision=False
        )
        self.decoder_weights: Floats  # (topics, words), by which the papers rank words

    def prepare(self) -> dict[str, Any]:
        self.embedder.load()
        return {"embeddings": self.embedder.name}

    def fit(self, documents: Documents) -> Self:
        count = self.topic_count(documents)
        documents = documents.thinned()
        if len(documents) < 4:
            raise IsoglossError("Too few distinct posts to train a network. Give more posts.")
        counts, vectors = documents.counts, to_tensor(self.embedder(documents.table["text"]))
        labels = to_tensor(self._classes(documents))
        with seeded(self.seed):
            sizes = counts.shape[1], vectors.shape[1], count, self.hidden
            network = ProdLda(*sizes, classes=int(labels.max()) + 1, dropout=self.dropout)

        def loss(batch: Examples) -> Tensor:
            words = to_tensor(counts[batch].toarray())
            return network.loss(words, vectors[batch], labels[batch], self.label_weight)

        everything = np.arange(len(documents))
        train(network, loss, everything, everything[:0], self.schedule, seed=self.seed)
        self.decoder_weights = to_array(network.topic_words)
        self.arrays = {key: to_array(value) for key, value in network.encoder.state_dict().items()}
        # The decoder normalises each word, so its largest weights are often those of rare ones.
        self.word_weights = telling_words(documents, self.assign(documents), count)
        return self

    def scores(self, documents: Documents) -> Floats:
        """The mean of each post's posterior. Labels never reach the encoder."""
        encoder = Encoder.from_state({k: to_tensor(v) for k, v in self.arrays.items()})
        vectors, means = self.embedder(documents.table["text"]), []
        with torch.no_grad():
            for start in range(0, len(documents), _SCORED_AT_ONCE):
                rows = slice(start, start + _SCORED_AT_ONCE)
                words = to_tensor(documents.counts[rows].toarray())
                means.append(to_array(encoder(words, to_tensor(vectors[rows]))[0]))
        return np.concatenate(means)

    def _classes(self, documents: Documents) -> NDArray[np.int64]:
        labels = documents.table["label"]
        if not self.READS_LABELS:
            return np.full(len(labels), UNLABELLED)
        if labels.drop_nulls().n_unique() > MAX_CLASSES:
            raise IsoglossError(
                f"--label-column: has more than the limit of {MAX_CLASSES} classes. "
                "Name a column of classes."
            )
        return (labels.rank("dense").cast(int) - 1).fill_null(UNLABELLED).to_numpy()


@dataclass(kw_only=True, eq=False)
class SemiSupervisedTopics(CombinedTopics):
    READS_LABELS = True

    label_weight: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_positive(label_weight=self.label_weight)

"""Train `isogloss.classify.phrases.PhraseNetwork` on soft labels, over fixed word vectors."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from isogloss.classify.phrases import IMAGINED_TOKENS, SPECIAL_ROWS, PhraseNetwork, vector_rows
from isogloss.text.tokens import Tokens
from isogloss.text.word_index import WordIndex

WIDTH, FILTERS = 48, 96
EPOCHS, BATCH, RATE = 5, 128, 4e-3
DROPPED_WORDS, DROPPED_UNITS = 0.08, 0.2
MAX_TOKENS = 64


class Network(nn.Module):
    def __init__(self, vectors: NDArray[np.float32], classes: int) -> None:
        super().__init__()
        special = torch.randn(SPECIAL_ROWS, vectors.shape[1]) / 2
        self.vectors = torch.cat([torch.from_numpy(vectors), special])
        self.narrow = nn.Linear(vectors.shape[1], WIDTH, bias=False)
        self.filters = nn.Linear(3 * WIDTH, FILTERS)
        self.output = nn.Linear(2 * FILTERS, classes)

    def forward(self, rows: Tensor, lengths: Tensor) -> Tensor:
        """`rows` is (texts, tokens + 2), padded on both sides with the edge's row."""
        distinct, places = rows.unique(return_inverse=True)
        words = functional.embedding(places, self.narrow(self.vectors[distinct]))
        phrases = torch.cat([words[:, :-2], words[:, 1:-1], words[:, 2:]], dim=2)
        inside = torch.arange(phrases.shape[1]) < lengths[:, None]
        active = self.filters(phrases).relu() * inside[:, :, None]
        mean = active.sum(dim=1) / (lengths[:, None] + IMAGINED_TOKENS)
        pooled = torch.cat([active.max(dim=1).values, mean], dim=1)
        return self.output(functional.dropout(pooled, DROPPED_UNITS, self.training))

    def exported(self, words: NDArray[np.uint64]) -> PhraseNetwork:
        filters = self.filters.weight.view(FILTERS, 3, WIDTH).permute(2, 1, 0).flatten(1)
        weights = filters, self.filters.bias, self.output.weight.T, self.output.bias
        vectors = self.narrow(self.vectors).half()
        return PhraseNetwork(words, *(each.detach().numpy() for each in (vectors, *weights)))


def train_network(
    tokens: Tokens, targets: NDArray[np.float32], words: WordIndex, vectors: NDArray[np.float32]
) -> PhraseNetwork:
    """A row of `targets` holds each class's chance times the row's weight."""
    torch.manual_seed(0)
    network, random = Network(vectors, targets.shape[1]), np.random.default_rng(0)
    edge, lengths = len(network.vectors) - 1, np.diff(tokens.offsets).clip(max=MAX_TOKENS)
    position = np.arange(len(tokens.rows)) - tokens.offsets[tokens.rows]
    early, rows = position < MAX_TOKENS, vector_rows(tokens, words)
    padded = np.full((len(tokens), MAX_TOKENS + 2), edge)
    padded[tokens.rows[early], position[early] + 1] = rows[early]

    batches = -(-len(tokens) // BATCH)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, EPOCHS * batches, pct_start=0.1)
    for _ in range(EPOCHS):
        by_length = np.array_split(np.argsort(lengths + 6 * random.random(len(lengths))), batches)
        for batch in (by_length[number] for number in random.permutation(batches)):
            some = padded[batch, : max(lengths[batch].max(), 1) + 2]
            some[(random.random(some.shape) < DROPPED_WORDS) & (some != edge)] = edge - 1
            scores = network(torch.from_numpy(some), torch.from_numpy(lengths[batch]))
            optimiser.zero_grad()
            functional.cross_entropy(scores, torch.from_numpy(targets[batch])).backward()
            optimiser.step()
            schedule.step()
    return network.exported(words.hashes)

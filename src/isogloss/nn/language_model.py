"""Predicting each word from those before it."""

import torch
from torch import Tensor, nn

from isogloss.nn.dense import ByteDropout
from isogloss.nn.recurrent import present
from isogloss.nn.vocabulary import PADDING, UNKNOWN
from isogloss.nn.word_vectors import WordVectors

_PREDICTED_WORDS = 2000  # the commonest; the cost of the softmax grows with their number
_DROPOUT = 0.1


class LanguageModel(nn.Module):
    """P(word t + 1) = softmax(E (h_t W) + b), with the word vectors E used again for the output,
    after Press and Wolf (2017). Rare words are predicted as one.

    `reader` takes vectors (texts, steps, width) to states h (texts, steps, hidden), from the left.
    """

    def __init__(self, vectors: WordVectors, reader: nn.Module, hidden: int) -> None:
        super().__init__()
        words, width = vectors.learned.shape
        self.vectors, self.reader, self.dropout = vectors, reader, ByteDropout(_DROPOUT)
        self.projection = nn.Linear(hidden, width, bias=False)
        self.bias = nn.Parameter(torch.zeros(min(words, _PREDICTED_WORDS)))

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        """Return the mean cross-entropy of a word, given word numbers (texts, steps)."""
        # The last word is followed by padding, which so stands for the end of the text.
        following = nn.functional.pad(words[:, 1:], (0, 1), value=PADDING)
        following = following.masked_fill(following >= len(self.bias), UNKNOWN)
        real = present(lengths, words.shape[1])
        states = self.projection(self.reader(self.dropout(self.vectors(words)))[real])
        logits = nn.functional.linear(states, self.vectors.learned[: len(self.bias)], self.bias)
        return nn.functional.cross_entropy(logits, following[real])

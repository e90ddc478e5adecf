"""Networks that give any word a vector from its letters: Mimick and Char2vec."""

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from isogloss.nn.attention import AttentionPooling
from isogloss.nn.batches import Examples, cut
from isogloss.nn.device import to_array, to_tensor
from isogloss.nn.recurrent import BiLstm
from isogloss.nn.training import Loss, Schedule, train
from isogloss.nn.vocabulary import RESERVED, Sequences, Vocabulary
from isogloss.nn.word_vectors import Vectors
from isogloss.text.utf8 import code_points

_LETTER_WIDTH = 20
_MIMICK_WIDTH = 50
_MAX_STEPS = 64
_BATCH = 128
_EPOCHS = 8
_CONTEXTS, _NEGATIVES = 64, 5


def letters(spellings: pl.Series) -> Sequences:
    """Return each word's code points, between two spaces that mark its ends."""
    marked = " " + spellings + " "
    offsets = np.r_[0, marked.str.len_chars().to_numpy().cumsum(dtype=np.int64)]
    return Sequences(code_points(marked).astype(np.int64), offsets)


class Speller(nn.Module):
    """Takes letters (words, steps) and lengths (words,) to vectors (words, dimensions)."""

    def __init__(self, alphabet: NDArray[np.uint64], width: int, dimensions: int) -> None:
        super().__init__()
        self.alphabet, self.width, self.dimensions = Vocabulary(alphabet), width, dimensions
        self.letters = nn.Embedding(RESERVED + len(alphabet), _LETTER_WIDTH)
        self.reader = BiLstm(_LETTER_WIDTH, width)

    def encode(self, spellings: pl.Series) -> Sequences:
        raw = letters(spellings)
        return Sequences(self.alphabet.numbers(raw.words.astype(np.uint64)), raw.offsets)

    @torch.no_grad()
    def vectors(self, spellings: pl.Series) -> Vectors:
        found = np.empty((len(spellings), self.dimensions), np.float32)
        if len(found):
            spelled = self.encode(spellings)
            for words in cut(np.arange(len(found)), 8 * _BATCH, spelled.sizes):
                found[words] = to_array(self(*spelled.padded(words, _MAX_STEPS)))
        return found

    def _train(self, loss: Loss, spelled: Sequences, seed: int) -> None:
        schedule = Schedule(0.01, _EPOCHS, _BATCH, mixed_precision=False, warmup=0.1)
        words = np.arange(len(spelled))
        title = f"Training {type(self).__name__}"
        train(
            self,
            loss,
            words,
            words[:0],
            schedule,
            seed=seed,
            lengths=spelled.sizes,
            description=title,
        )


class Mimick(Speller):
    """v = O tanh(H [forward_n; backward_1] + b) + c, after Pinter et al. (2017)."""

    def __init__(
        self, alphabet: NDArray[np.uint64], dimensions: int, width: int = _MIMICK_WIDTH
    ) -> None:
        super().__init__(alphabet, width, dimensions)
        self.output = nn.Sequential(
            nn.Linear(2 * width, dimensions), nn.Tanh(), nn.Linear(dimensions, dimensions)
        )

    def forward(self, spelled: Tensor, lengths: Tensor) -> Tensor:
        states = self.reader(self.letters(spelled), lengths)
        return self.output(BiLstm.ends(states, lengths))  # type: ignore[no-any-return]

    def imitate(self, spellings: pl.Series, vectors: Vectors, seed: int) -> None:
        """Lower the squared distance to the known words' vectors."""
        spelled = self.encode(spellings)

        def loss(words: Examples) -> Tensor:
            guessed: Tensor = self(*spelled.padded(words, _MAX_STEPS))
            return (guessed - to_tensor(vectors[words])).square().sum(dim=1).mean()

        self._train(loss, spelled, seed)


class Char2vec(Speller):
    """v = sum_i a_i tanh(W [forward_i; backward_i]), after Cao and Rei (2016): attention chooses
    where to split the word into a prefix and a suffix."""

    def __init__(self, alphabet: NDArray[np.uint64], dimensions: int, width: int) -> None:
        super().__init__(alphabet, width, dimensions)
        self.halves = nn.Linear(2 * width, dimensions)
        self.attention = AttentionPooling(dimensions, projected=True)

    def forward(self, spelled: Tensor, lengths: Tensor) -> Tensor:
        splits = torch.tanh(self.halves(self.reader(self.letters(spelled), lengths)))
        return self.attention(splits, lengths)  # type: ignore[no-any-return]

    def predict_contexts(
        self, spellings: pl.Series, corpus: Sequences, contexts: Vectors, window: int, seed: int
    ) -> None:
        """Skip-gram with negative sampling against Word2vec's `contexts`. A word is read once for
        many of its neighbours, since reading it is the costly part."""
        spelled, table = self.encode(spellings), to_tensor(contexts)
        random, counts = np.random.default_rng(seed), np.bincount(corpus.words)
        uses, firsts = np.argsort(corpus.words, kind="stable"), counts.cumsum() - counts
        text_of = np.repeat(np.arange(len(corpus)), corpus.sizes)
        noise = counts**0.75 / (counts**0.75).sum()

        def loss(words: Examples) -> Tensor:
            shape = (len(words), _CONTEXTS)
            at = uses[firsts[words, None] + random.integers(counts[words, None], size=shape)]
            steps = random.integers(1, window + 1, shape) * random.choice([-1, 1], shape)
            near = (at + steps).clip(0, len(uses) - 1)
            real = to_tensor((text_of[near] == text_of[at]) & (near != at))
            strangers = to_tensor(random.choice(len(noise), 4 * _CONTEXTS, p=noise))
            vectors: Tensor = self(*spelled.padded(words, _MAX_STEPS))
            together = (table[to_tensor(corpus.words[near])] @ vectors[..., None])[..., 0]
            apart = nn.functional.softplus(vectors @ table[strangers].T).mean(dim=1, keepdim=True)
            return ((nn.functional.softplus(-together) + _NEGATIVES * apart) * real).mean()

        self._train(loss, spelled, seed)

"""The recipe of Howard and Ruder (2018), "Universal Language Model Fine-tuning for Text
Classification", on a small LSTM with plain dropout in place of their AWD-LSTM."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn

from isogloss.classify.classifier import Training
from isogloss.classify.networks.corpus import Corpus
from isogloss.classify.networks.fitting import checkpoint_file, fit_labels
from isogloss.classify.networks.words import WordNetwork
from isogloss.nn.dense import ByteDropout
from isogloss.nn.device import seeded
from isogloss.nn.language_model import LanguageModel
from isogloss.nn.recurrent import Lstm, last, maximum, mean
from isogloss.nn.training import Schedule, train
from isogloss.text.tokens import Tokens

_RATE_FALL = 2.6  # from each layer to the one below it
_WARMUP = 0.1
_LANGUAGE_RATE = 0.01


class UlmfitBody(nn.Module):
    """Stacked LSTMs under concat pooling: y = dense([h_n; max_t h_t; mean_t h_t]).

    Vectors are (texts, steps, width), h is (texts, steps, hidden), and y is (texts, classes).
    """

    def __init__(self, width: int, hidden: int, layers: int, dropout: float, classes: int) -> None:
        super().__init__()
        widths = [width] + [hidden] * (layers - 1)
        self.lstms = nn.Sequential(*(Lstm(inputs, hidden) for inputs in widths))
        self.head = nn.Sequential(
            ByteDropout(dropout),
            nn.Linear(3 * hidden, hidden),
            nn.ReLU(),
            nn.Linear(hidden, classes),
        )

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        states = self.lstms(vectors)
        pooled = [pool(states, lengths) for pool in (last, maximum, mean)]
        return self.head(torch.cat(pooled, dim=1))  # type: ignore[no-any-return]


@dataclass(kw_only=True, eq=False)
class Ulmfit(WordNetwork):
    """A language model learns from all the text, and then from the labelled posts' text alone.
    The classifier on it is unfrozen a layer an epoch from the top, and then trains for `epochs`."""

    layers: int = 1
    language_epochs: int = 2
    dropout: float = 0.2
    learning_rate: float = 0.02
    epochs: int = 4

    def _body(self, width: int, classes: int) -> nn.Module:
        self._top = UlmfitBody(width, self.hidden, self.layers, self.dropout, classes)
        return self._top

    def _learn(self, training: Training, corpus: Corpus) -> None:
        with seeded(self.seed):
            language = LanguageModel(self._network.vectors, self._top.lstms, self.hidden)
        self._model_language(
            training, language, corpus.tokens, self.language_epochs, _LANGUAGE_RATE
        )
        if self.language_epochs and len(training.unlabelled):
            rate = _LANGUAGE_RATE / _RATE_FALL
            self._model_language(training, language, training.train.tokens, 1, rate)
        reading = self._read(training.train.tokens, training.dev.tokens)
        downwards = [self._top.head, *reversed(self._top.lstms), self._network.vectors]
        shares = [(part, _RATE_FALL**-depth) for depth, part in enumerate(downwards)]
        weights = [[w for w in part.parameters() if w.requires_grad] for part in downwards]
        for thawed in range(1, len(downwards) + 1):
            for depth, layer in enumerate(weights):
                for weight in layer:
                    weight.requires_grad_(depth < thawed)
            epochs = self.epochs if thawed == len(downwards) else 1
            fit_labels(
                self._network,
                *reading,
                training,
                replace(self._schedule(), epochs=epochs, warmup=_WARMUP),
                seed=self.seed + thawed,
                recipe=self,
                rate_shares=shares,
            )

    def _model_language(
        self, training: Training, model: LanguageModel, tokens: Tokens, epochs: int, rate: float
    ) -> None:
        texts, examples = self._words.encode(tokens), np.arange(len(tokens))
        schedule = Schedule(
            rate, epochs, self.batch_size, mixed_precision=False, warmup=_WARMUP, max_gradient=1.0
        )
        recipe = schedule, self.seed, self.max_words, texts.words, texts.offsets
        train(
            model,
            lambda rows: model(*texts.padded(rows, self.max_words)),
            examples,
            examples[:0],
            schedule,
            seed=self.seed,
            checkpoint=checkpoint_file(training, model, *recipe),
            description="Modelling the language",
            lengths=texts.sizes,
        )

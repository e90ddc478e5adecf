"""The default method: one table of weights over hashed words, their parts and their neighbours."""

from dataclasses import asdict
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from isogloss.classify.classifier import Arrays, Floats, Labelled, Training
from isogloss.classify.lexicon import Lexicon
from isogloss.classify.linear.bags import look_up, shared_features, times
from isogloss.classify.linear.blend import Experts, learn_trust
from isogloss.classify.linear.grams import FAMILY_SHIFT, Grams, hash_grams
from isogloss.errors import IsoglossError
from isogloss.privacy import MIN_AUTHORS
from isogloss.text.tokens import WORD, Tokens
from isogloss.text.word_index import WordIndex

_LONGEST = 10
_FOLDS = 5
_ENOUGH_HELD_OUT = 2_000
_MOST_HELD_OUT = 200_000  # rows times classes


class LinearClassifier:
    def __init__(
        self,
        *,
        seed: int = 0,
        shortest: int = 2,
        longest: int = 5,
        penalty: float = 1.0,
        lexicon: bool = False,
        words_only: bool = False,
        min_authors: int = MIN_AUTHORS,
    ) -> None:
        """`shortest` and `longest` bound the character n-grams; there are none if `longest` is 0.
        `lexicon` adds valences and negation. `words_only` drops hashtags, emoji and the like."""
        if not (1 <= shortest <= longest <= _LONGEST or (longest == 0 and shortest >= 1)):
            raise IsoglossError(
                f"--setting shortest={shortest}, longest={longest}: not a range of lengths. "
                f"Give two from 1 to {_LONGEST}, or longest=0 for no character n-grams."
            )
        for name, value in {"penalty": penalty, "min_authors": min_authors}.items():
            if not 0 < value < np.inf:
                raise IsoglossError(f"--setting {name}={value}: out of range. Give one above 0.")
        self.seed, self.lengths, self.penalty = seed, (shortest, longest), penalty
        self.words_only, self.min_authors = words_only, min_authors
        self.lexicon = Lexicon.bundled() if lexicon else Lexicon.empty()

    def fit(self, training: Training) -> Self:
        targets = np.eye(len(training.classes), dtype=np.float32)[training.train.labels]
        return self.fit_chances(
            training.train.tokens, training.train.authors, targets, training.dev
        )

    def fit_chances(
        self, tokens: Tokens, authors: NDArray[np.int64], targets: Floats, dev: Labelled
    ) -> Self:
        """A row of `targets` holds each class's chance, as a teacher gives it, times a weight."""
        grams, dense = self._read(tokens)
        self.features = shared_features(grams, authors, self.min_authors)
        if not len(self.features):
            raise IsoglossError(
                f"The {len(tokens):,} training posts have no word, or part of one, that "
                f"{self.min_authors} authors used, and a model keeps no rarer one. Label posts "
                "by more authors."
            )
        bags = look_up(grams, self.features)
        families = (self.features.hashes >> FAMILY_SHIFT).astype(np.intp)

        def fit_on(rows: NDArray[np.int64]) -> Experts:
            return Experts.fit(bags, dense, rows, targets, families, self.penalty, self.seed)

        experts, random = fit_on(np.arange(len(tokens))), np.random.default_rng(self.seed)
        dev_grams, dev_dense = self._read(dev.tokens)
        most = _MOST_HELD_OUT // targets.shape[1]
        held = random.permutation(len(dev))[:most]
        opinions = [experts.opinions(look_up(dev_grams, self.features), dev_dense, held)]
        truths = [np.eye(targets.shape[1], dtype=np.float32)[dev.labels[held]]]
        # Where dev is too small to weigh the experts, folds of the training authors add to it.
        folds = random.permutation(authors.max() + 1)[authors] % _FOLDS
        for fold in np.unique(folds):
            if sum(map(len, truths)) < _ENOUGH_HELD_OUT:
                held = random.permutation(np.flatnonzero(folds == fold))[:most]
                opinions.append(fit_on(np.flatnonzero(folds != fold)).opinions(bags, dense, held))
                truths.append(targets[held])
        trust, offsets = learn_trust(np.concatenate(opinions), np.concatenate(truths))
        sparse, self.dense_weights = experts.blended(trust)
        self.dense_weights[-1] += offsets
        # Rounded now as it is when saved, so that a saved model answers exactly the same.
        self.weights: Floats = sparse.astype(np.float16).astype(np.float32, order="C")
        return self

    def scores(self, tokens: Tokens) -> Floats:
        grams, dense = self._read(tokens)
        sums = times(look_up(grams, self.features), self.weights)
        return np.asarray(sums + dense @ self.dense_weights)

    def _read(self, tokens: Tokens) -> tuple[Grams, Floats]:
        negated, lexical = self.lexicon.read(tokens)
        kept = (tokens.kinds == WORD) | (not self.words_only)
        constant = np.ones((len(tokens), 1), np.float32)
        return hash_grams(tokens, kept, negated, *self.lengths), np.hstack([lexical, constant])

    def state(self) -> tuple[dict[str, Any], Arrays]:
        if self.min_authors < MIN_AUTHORS:
            raise IsoglossError(
                f"--setting min_authors={self.min_authors}: rare words may identify their authors, "
                f"so this model cannot be saved. Give {MIN_AUTHORS} or more, or only evaluate it."
            )
        return {}, {
            "features": self.features.hashes,
            "weights": self.weights.astype(np.float16),
            "dense_weights": self.dense_weights,
            **{f"lexicon.{name}": array for name, array in asdict(self.lexicon).items()},
        }

    def restore(self, values: dict[str, Any], arrays: Arrays) -> Self:
        self.features, self.dense_weights = WordIndex(arrays["features"]), arrays["dense_weights"]
        self.weights = arrays["weights"].astype(np.float32)
        self.lexicon = Lexicon(*(arrays[f"lexicon.{name}"] for name in asdict(self.lexicon)))
        # The kernels check no bounds.
        if self.weights.shape != (len(self.features), self.dense_weights.shape[1]):
            raise KeyError("a weight for each feature")
        return self

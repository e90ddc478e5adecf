"""Made-up labelled posts that any method of classifying text can learn."""

import numpy as np
import polars as pl

from isogloss.classify.classifier import Labelled, Training

CUES = {"negative": "awful", "neutral": "tuesday", "positive": "lovely"}
FILLER = ["the", "rain", "bus", "town", "today", "market"]
NO_TEXTS = pl.Series(dtype=pl.String)


def posts(count, classes=3, seed=0):
    random, labels = np.random.default_rng(seed), np.arange(count) % classes
    cues = list(CUES.values())
    words = ([cues[label], *random.choice(FILLER, random.integers(1, 5))] for label in labels)
    texts = [" ".join(random.permutation(each)) for each in words]
    return Labelled(pl.Series(texts), labels, np.arange(count))


def training(classes=3):
    return Training(list(CUES)[:classes], posts(150, classes), posts(30, classes, 1), NO_TEXTS)

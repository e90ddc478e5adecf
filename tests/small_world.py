"""A few hundred made-up authors in four towns, for testing methods of locating quickly."""

import numpy as np
import polars as pl
import pytest

from isogloss.synthetic import TOWNS

METHODS = ("gcn", "dcca", "featconcat", "propagation", "mlp")
_AUTHORS, _POSTS_EACH = 400, 4


def world(seed=0):
    """Return geotagged posts and their `true_region`. Most local words and mentions are local."""
    random, rows = np.random.default_rng(seed), []
    for number in range(_AUTHORS * _POSTS_EACH):
        author = number % _AUTHORS
        home = author // 2 % 4  # so that every other author is still in every town
        voice = TOWNS[home if random.random() < 0.8 else random.integers(4)]
        friend = (author - author % 2 + 8 * random.integers(1, 6) + random.integers(2)) % _AUTHORS
        words = [
            random.choice(voice.slang.split()),
            *(f"w{n}x" for n in random.integers(60, size=3)),
        ]
        words += [f"@s{seed}_{friend}"] * int(random.random() < 0.6)
        town = TOWNS[home]
        lat, lon = (round(degrees + random.normal(0, 0.01), 3) for degrees in (town.lat, town.lon))
        rows.append((str(number), f"s{seed}_{author}", " ".join(words), lat, lon, town.region))
    return pl.DataFrame(rows, ["id", "author", "text", "lat", "lon", "true_region"], orient="row")


def quick(method):
    """Return settings that make a network train in a moment, or skip the test without torch."""
    if method in ("fused", "propagation"):
        return {}
    pytest.importorskip("torch")
    own = {"encoder_width": 32, "components": 4} if method == "dcca" else {}
    return {"width": 32, "epochs": 30, "learning_rate": 0.02} | own


def accuracy(answers, homes):
    both = answers.join(homes, on="author")
    return both["region"].eq_missing(both["region_right"]).mean()

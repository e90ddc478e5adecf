"""The corpora of the topic benchmarks: no near-duplicates, one split and one vocabulary for all."""

import argparse
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from common import print_header, print_row, seeded_parser

from isogloss.places.atlas import load_atlas
from isogloss.posts import Posts
from isogloss.read import read_posts
from isogloss.stats.splits import draws
from isogloss.tasks.topics.methods.base import Documents
from isogloss.tasks.topics.sample import Sample
from isogloss.tasks.topics.templates import without_near_duplicates
from isogloss.tasks.topics.vocabulary import Vocabulary
from isogloss.tasks.topics.word_choice import WordChoice
from isogloss.text.tokens import tokenize

# Each corpus's file, its column of labels, and the number of topics to find.
CORPORA = {
    "covid19senti": ("covid19senti/Corona_NLP_train.csv", "Sentiment", 20),
    "east_asian_prejudice": ("topics/east_asian_prejudice.parquet", "label", 20),
    "crisislex_t26": ("topics/crisislex_t26.parquet", "event", 26),
}
SHARED_WORDS = 2000
# The posts whose hashes fall in each range. Settings were chosen on dev, fitting on what is left.
HELD_OUT = {"test": (0.7, 1.0), "dev": (0.5, 0.7)}


@dataclass(frozen=True)
class Corpus:
    topics: int
    vocabulary: Vocabulary
    train: Documents
    held_out: Documents


def argument_parser(description: str) -> argparse.ArgumentParser:
    parser = seeded_parser(description)
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=list(CORPORA))
    return parser


def load(data: Path, name: str, split: str) -> Corpus:
    path, labels, topics = CORPORA[name]
    with (
        warnings.catch_warnings(action="ignore"),
        read_posts(data / path, extra=[labels]) as collection,
    ):
        posts = collection.posts.table.collect().rename({labels: "label"})
    posts = posts.with_columns(draw=draws("split " + posts["text"], 0)).sort("draw", "id")
    # Shuffled first, so that the copy which stays falls on either side of the split alike.
    posts = posts[np.random.default_rng(0).permutation(posts.height)]
    posts = posts.filter(without_near_duplicates(tokenize(posts["text"])))
    low, high = HELD_OUT[split]
    held_out = posts.filter(pl.col("draw").is_between(low, high))
    sample = Sample.of(Posts.of(posts.filter(pl.col("draw") < low)), ["label"])
    # The corpus of prejudice has these in place of its hashtags and links.
    choice = WordChoice(ignore=("hashtag*", "url"))
    vocabulary = choice.vocabulary(sample, load_atlas(), min_authors=5)
    vocabulary = vocabulary.keeping(np.arange(len(vocabulary)) < SHARED_WORDS)
    # No method weighs its posts here, so that all of them learn from the very same counts.
    table = sample.posts.select("text", "label", weight=pl.lit(1, pl.Float32))
    train = vocabulary.documents(sample.tokens, table)
    return Corpus(
        topics,
        vocabulary,
        train.take(train.has_words),
        vocabulary.documents(tokenize(held_out["text"]), held_out.select("text", "label")),
    )


def print_means(runs: list[dict], keys: list[str], digits: int = 3) -> None:
    """Print the mean of each figure over the seeds, and half its range."""
    table = pl.DataFrame(runs, infer_schema_length=None)
    figures = [name for name in table.columns if name not in keys]
    print_header(*keys, *figures)
    for key, rows in table.group_by(keys, maintain_order=True):
        cells = [
            f"{values.mean():.{digits}f} ± {(values.max() - values.min()) / 2:.{digits}f}"
            if len(values := rows[name].drop_nulls())
            else ""
            for name in figures
        ]
        print_row(*map(str, key), *cells)

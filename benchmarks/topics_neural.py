"""SNTM and CTM beside the contextualized-topic-models package, and what labels add.

    python benchmarks/topics_neural.py DATA

All learn from the same posts, embeddings and number of epochs. The first run embeds the posts, and
later ones find them in the cache. `labels NMI` is on the first 1,000 held-out posts.
"""

import os
from dataclasses import replace

import numpy as np
import polars as pl
from topics_data import Corpus, argument_parser, load, print_table
from topics_peers import coherence, combined_tm, ours

from isogloss.compare.topics import measures
from isogloss.nn.sentence_embeddings import DEFAULT_MODEL, SentenceEmbedder
from isogloss.tasks.topics.methods.cooccurrence import CooccurrenceTopics
from isogloss.tasks.topics.methods.neural import SemiSupervisedTopics

POSTS, EPOCHS, ASSIGNED = 10_000, 30, 1000


def capped(corpus: Corpus, posts: int) -> Corpus:
    """The posts are in the order of their hashes, so the first are a random sample."""
    return replace(corpus, train=corpus.train.take(np.arange(len(corpus.train)) < posts))


def sntm(corpus: Corpus, seed: int, embed: SentenceEmbedder, epochs: int, labelled: float):
    is_labelled = np.random.default_rng(seed).random(len(corpus.train)) < labelled
    table = corpus.train.table.with_columns(pl.when(pl.Series(is_labelled)).then("label"))
    method = SemiSupervisedTopics(topics=corpus.topics, seed=seed, epochs=epochs)
    method.embedder = embed
    return ours(method, replace(corpus.train, table=table))


def main() -> None:
    os.environ["TQDM_DISABLE"] = "1"
    arguments, runs = argument_parser(__doc__).parse_args(), []
    embed = SentenceEmbedder(DEFAULT_MODEL)
    for name in arguments.corpora:
        corpus = capped(load(arguments.data, name, arguments.split), POSTS)
        few = corpus.held_out.take(np.arange(len(corpus.held_out)) < ASSIGNED)
        vectors = embed(pl.Series(corpus.vocabulary.words))
        for seed in range(arguments.seeds):
            entrants = {
                "CombinedTM": combined_tm(corpus, seed, embed, EPOCHS),
                "sntm, no labels (ctm)": sntm(corpus, seed, embed, EPOCHS, 0),
                "sntm, 10% labelled": sntm(corpus, seed, embed, EPOCHS, 0.1),
                "sntm, all labelled": sntm(corpus, seed, embed, EPOCHS, 1),
                "the default": ours(CooccurrenceTopics(topics=corpus.topics), corpus.train),
            }
            for method, fitted in entrants.items():
                leaders = measures.leading_words(fitted.word_weights)
                others = {
                    "irbo": measures.inverted_overlap(leaders),
                    "embedding coherence": measures.embedding_coherence(vectors[leaders]),
                    "labels NMI": measures.agreement(
                        fitted.assign(few), few.table["label"].to_numpy()
                    ),
                }
                figures = coherence(fitted.word_weights, corpus.held_out) | others
                runs.append({"corpus": name, "method": method} | figures)
    print_table(runs, ["corpus", "method"])


if __name__ == "__main__":
    main()

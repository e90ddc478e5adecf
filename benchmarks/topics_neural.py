"""SNTM and CTM beside the contextualized-topic-models package, and what labels add.

    python benchmarks/topics_neural.py DATA

All learn from the same posts, embeddings and number of epochs. The first run embeds the posts, and
later ones find them in the cache. `labels NMI` is on the first 1,000 held-out posts.
"""

from dataclasses import replace

import numpy as np
import polars as pl
from topics_data import Corpus, argument_parser, load, print_means
from topics_peers import Fitted, coherence, combined_tm, leading_words, ours

from isogloss.compare.topics import measures
from isogloss.nn.sentence_embeddings import DEFAULT_MODEL, SentenceEmbedder
from isogloss.tasks.topics.methods.cooccurrence import CooccurrenceTopics
from isogloss.tasks.topics.methods.neural import SemiSupervisedTopics
from isogloss.tasks.topics.ranking import telling_words

POSTS, EPOCHS, ASSIGNED = 6000, 20, 1000


def capped(corpus: Corpus, posts: int) -> Corpus:
    """The posts are in the order of their hashes, so the first are a random sample."""
    return replace(corpus, train=corpus.train.take(np.arange(len(corpus.train)) < posts))


def sntm(corpus: Corpus, seed: int, embed: SentenceEmbedder, epochs: int, labelled: float):
    is_labelled = np.random.default_rng(seed).random(len(corpus.train)) < labelled
    table = corpus.train.table.with_columns(pl.when(pl.Series(is_labelled)).then("label"))
    method = SemiSupervisedTopics(topics=corpus.topics, seed=seed, epochs=epochs)
    method.embedder = embed
    return ours(method, replace(corpus.train, table=table)), method


def entrants(corpus: Corpus, seed: int, embed: SentenceEmbedder) -> dict[str, Fitted]:
    peer = combined_tm(corpus, seed, embed, EPOCHS)
    reranked = telling_words(corpus.train, peer.assign(corpus.train), corpus.topics)
    found = {"CombinedTM": peer, "CombinedTM, our ranking": peer._replace(word_weights=reranked)}
    for share in (0, 0.1, 1):
        fitted, method = sntm(corpus, seed, embed, EPOCHS, share)
        found[f"sntm, {share:.0%} labelled"] = fitted
        if not share:
            found["sntm, 0%, decoder's ranking"] = fitted._replace(
                word_weights=method.decoder_weights
            )
    return found | {"the default": ours(CooccurrenceTopics(topics=corpus.topics), corpus.train)}


def main() -> None:
    arguments, runs = argument_parser(__doc__).parse_args(), []
    embed = SentenceEmbedder(DEFAULT_MODEL)
    for name in arguments.corpora:
        corpus = capped(load(arguments.data, name, arguments.split), POSTS)
        few = corpus.held_out.take(np.arange(len(corpus.held_out)) < ASSIGNED)
        vectors = embed(pl.Series(corpus.vocabulary.words))
        for seed in range(arguments.seeds):
            for method, fitted in entrants(corpus, seed, embed).items():
                leaders = leading_words(fitted.word_weights)
                others = {
                    "irbo": measures.inverted_overlap(leaders),
                    "embedding coherence": measures.embedding_coherence(vectors[leaders]),
                    "labels NMI": measures.agreement(
                        fitted.assign(few), few.table["label"].to_numpy()
                    ),
                }
                figures = coherence(fitted.word_weights, corpus.held_out) | others
                runs.append({"corpus": name, "method": method} | figures)
    print_means(runs, ["corpus", "method"])


if __name__ == "__main__":
    main()

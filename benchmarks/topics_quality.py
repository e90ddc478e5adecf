"""The default topic method beside scikit-learn's NMF and tomotopy's LDA, on held-out posts.

    python benchmarks/topics_quality.py DATA

Each seed fits every method on its own random 95% of the training posts. `steady` is how far a
seed's topics of the held-out posts agree with the seed's before (NMI). `floored` is `product` with
a pair of words that no held-out post has scored 0, where NPMI gives it about -0.6.
"""

from dataclasses import replace

import numpy as np
from topics_data import argument_parser, load, print_means
from topics_peers import coherence, ours, sklearn_nmf, tomotopy_lda

from isogloss.compare.topics import measures
from isogloss.tasks.topics.methods.cooccurrence import CooccurrenceTopics
from isogloss.tasks.topics.ranking import telling_words

ENTRANTS = {
    "isogloss": lambda corpus, seed: ours(
        CooccurrenceTopics(topics=corpus.topics, seed=seed), corpus.train
    ),
    "scikit-learn NMF": sklearn_nmf,
    "tomotopy LDA": tomotopy_lda,
}


def main() -> None:
    arguments, runs = argument_parser(__doc__).parse_args(), []
    for name in arguments.corpora:
        whole = load(arguments.data, name, arguments.split)
        held_out, earlier = whole.held_out, {}
        print(f"{name}: {len(whole.train):,} posts to fit, {len(held_out):,} held out")
        for seed in range(arguments.seeds):
            kept = np.random.default_rng(seed).random(len(whole.train)) < 0.95
            corpus = replace(whole, train=whole.train.take(kept))
            for method, fit in ENTRANTS.items():
                fitted = fit(corpus, seed)
                topics, before = fitted.assign(held_out), earlier.get(method)
                sizes = np.bincount(topics[topics >= 0], minlength=corpus.topics)
                figures = {
                    "labels NMI": measures.agreement(topics, held_out.table["label"].to_numpy()),
                    "smallest": sizes.min() / len(topics),
                    "steady": None if before is None else measures.agreement(topics, before),
                }
                earlier[method] = topics
                key = {"corpus": name, "method": method}
                runs.append(key | coherence(fitted.word_weights, held_out) | figures)
                if method != "isogloss":
                    groups = fitted.assign(corpus.train)
                    reranked = coherence(
                        telling_words(corpus.train, groups, corpus.topics), held_out
                    )
                    runs.append(key | {"method": f"{method}, our ranking"} | reranked)
    print_means(runs, ["corpus", "method"])


if __name__ == "__main__":
    main()

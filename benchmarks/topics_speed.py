"""The time to fit topics: the default beside tomotopy's LDA, and SNTM beside CombinedTM.

    python benchmarks/topics_speed.py DATA

All start from the same counts, and the networks from the same cached embeddings. tomotopy has all
the cores, and is timed for sampling alone; SNTM's time includes reading the cache and naming
its topics.
"""

from topics_data import argument_parser, load, print_means
from topics_neural import POSTS, capped, sntm
from topics_peers import LDA_ITERATIONS, combined_tm, ours, sklearn_nmf, tomotopy_lda

from isogloss.nn.sentence_embeddings import DEFAULT_MODEL, SentenceEmbedder
from isogloss.tasks.topics.methods.cooccurrence import CooccurrenceTopics

EPOCHS = 5


def main() -> None:
    arguments, runs = argument_parser(__doc__).parse_args(), []
    embed = SentenceEmbedder(DEFAULT_MODEL)
    for name in arguments.corpora:
        corpus = load(arguments.data, name, arguments.split)
        some = capped(corpus, POSTS)
        # Fill the cache, and load the libraries and compiled kernels, before any clock starts.
        sntm(some, 0, embed, 1, 1)
        combined_tm(capped(corpus, 200), 0, embed, 1)
        ours(CooccurrenceTopics(topics=corpus.topics), some.train)
        for seed in range(arguments.seeds):
            default = ours(CooccurrenceTopics(topics=corpus.topics), corpus.train).seconds
            lda = tomotopy_lda(corpus, seed, workers=0).seconds
            neural = sntm(some, seed, embed, EPOCHS, 1)[0].seconds
            peer = combined_tm(some, seed, embed, EPOCHS).seconds
            seconds = {
                "default": default,
                "NMF": sklearn_nmf(corpus, seed).seconds,
                f"LDA, {LDA_ITERATIONS} iterations": lda,
                "LDA / default": lda / default,
                f"SNTM, {EPOCHS} epochs": neural,
                "CombinedTM": peer,
                "CombinedTM / SNTM": peer / neural,
            }
            runs.append({"corpus": name} | seconds)
    print_means(runs, ["corpus"], digits=2)


if __name__ == "__main__":
    main()

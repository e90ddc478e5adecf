"""DeepGeoloc beside its ablations and baselines: accuracy, and Acc@161 where there are points.

    python benchmarks/deepgeoloc_tables.py DATA --keep FOLDER

Finished rows, word vectors and half-trained networks stay in FOLDER, so a run that was stopped
goes on where it was, and the ablations share their word vectors. Empty it when the code changes.
"""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import deepgeoloc_protocols as protocols
from common import data_parser, print_header, print_row
from deepgeoloc_runs import Bench, supervised_fasttext, svm
from locate_protocols import cikm_authors

from isogloss.tasks.locate.locator import Locator

NO_SENSES = {"senses": "off"}
MEAN = NO_SENSES | {"attention": False}
NETWORKS: dict[str, dict[str, Any]] = {
    "DeepGeoloc": {},
    "FastText": MEAN | {"mimick": False},
    "FastText + TF-IDF": MEAN | {"mimick": False, "tfidf": True},
    "FastText + Mimick": MEAN,
    "FastText + Mimick + senses": {"attention": False},
    "FastText + Mimick + attention": NO_SENSES,
    "FastText + attention": NO_SENSES | {"mimick": False},
    "DeepGeoloc, vectors fixed": {"tuning": 0},
    "Word2vec + attention": NO_SENSES | {"embedding": "word2vec", "mimick": False},
    "Word2vec + Mimick + attention": NO_SENSES | {"embedding": "word2vec"},
    "FastText, joined": MEAN | {"mimick": False, "authors": "joined"},
    "DeepGeoloc, joined": {"authors": "joined"},
}
METHODS: dict[str, tuple[str, dict[str, Any]]] = {
    "mlp, k-d tree": ("mlp", {"cells": "kd"}),
    "mlp, k-means": ("mlp", {"cells": "kmeans"}),
    **{name: (name, {}) for name in ("kl-grid", "kl-tree", "roller", "geotopics", "fused")},
}
FASTTEXT = {"post": (5, 0.5), "author": (50, 1.0)}  # epochs and learning rate
PEERS = ["supervised fastText", "TF-IDF + SVM"]

PROTOCOLS = {
    "covid": protocols.covid,
    "cikm-posts": protocols.cikm_posts,
    "cikm-authors": cikm_authors,
    "covid-misspelled": lambda *given: protocols.misspelled(protocols.covid(*given)),
    "covid-22%": lambda *given: protocols.smaller(protocols.covid(*given), 0.22),
    "covid-47%": lambda *given: protocols.smaller(protocols.covid(*given), 0.47),
    "covid-later": protocols.later,
    "cikm-to-covid": protocols.other_subject,
}
# A vote is trained on single posts, so one network serves both CIKM protocols. For the tests on
# new data, the word vectors are learned without the scored text.
TRAINED_ON = {
    "cikm-posts": "cikm-authors",
    "covid-misspelled": "covid",
    "covid-later": "covid-early",
    "cikm-to-covid": "cikm-authors",
}
LESSONS = {"covid-early": lambda *given: protocols.without_tested(protocols.later(*given))}

_ABLATIONS = list(NETWORKS)[:6]
_MAIN = ["covid", "cikm-posts", "cikm-authors"]
_COUNTERS = ["kl-grid", "geotopics", "mlp, k-d tree"]
# Each table has blocks of rows and the protocols that they are run on.
TABLES = {
    "headline": [(["DeepGeoloc", *PEERS], _MAIN)],
    "baselines": [(_COUNTERS, _MAIN), (["kl-tree", "roller", "mlp, k-means"], ["covid"])],
    "ablations": [(_ABLATIONS, _MAIN), (["DeepGeoloc, vectors fixed"], ["covid"])],
    "joining": [
        (["FastText", "FastText, joined", "DeepGeoloc", "DeepGeoloc, joined"], ["cikm-authors"])
    ],
    "misspelling": [
        (
            [
                f"{vectors} + {mimick}attention"
                for vectors in ("FastText", "Word2vec")
                for mimick in ("", "Mimick + ")
            ],
            ["covid", "covid-misspelled"],
        )
    ],
    "corpus": [(["FastText", "DeepGeoloc", *PEERS], ["covid-22%", "covid-47%", "covid"])],
    "new-data": [(["DeepGeoloc", *PEERS, *_COUNTERS], ["covid-later", "cikm-to-covid"])],
    "signal": [(["fused", "fused-deepgeoloc"], ["covid"])],
}


def runner(data: Path, split: str, keep: Path) -> Callable[[str, str], dict[str, float]]:
    shared = {"senses": data / "google_wsd", "checkpoint": keep}

    @cache
    def bench(name: str) -> Bench:
        return Bench((LESSONS | PROTOCOLS)[name](data, split))

    fitted: dict[tuple[str, str], Locator] = {}

    def run(row: str, name: str) -> dict[str, float]:
        scored = bench(name)
        if row == "supervised fastText":
            return supervised_fasttext(scored.protocol, *FASTTEXT[scored.protocol.unit])
        if row == "TF-IDF + SVM":
            return svm(scored.protocol)
        if row not in NETWORKS:
            return scored.score(scored.fit(*METHODS.get(row, (row, shared | NO_SENSES))))
        source = TRAINED_ON.get(name, name)
        if (row, source) not in fitted:
            fitted.clear()
            fitted[row, source] = bench(source).fit("deepgeoloc", shared | NETWORKS[row])
        locator = fitted[row, source]
        return scored.score(locator.attach(scored.problem())) | locator.figures()

    return run


def cell(figures: dict[str, float]) -> str:
    near = f" / {figures['acc@161']:.1f}" if "acc@161" in figures else ""
    return f"{figures['region']:.1f}{near}"


def main() -> None:
    parser = data_parser(__doc__, splits=True)
    parser.add_argument("--keep", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--protocols", nargs="+", choices=PROTOCOLS, default=list(PROTOCOLS))
    arguments = parser.parse_args()
    arguments.keep.mkdir(parents=True, exist_ok=True)
    run = runner(arguments.data, arguments.split, arguments.keep)

    def result(row: str, name: str) -> dict[str, float]:
        path = arguments.keep / f"{arguments.split} {name} {row}.json"
        if not path.exists():
            path.write_text(json.dumps(run(row, name)))
        return json.loads(path.read_text())

    for table in arguments.tables:
        for rows, names in TABLES[table]:
            names = [name for name in names if name in arguments.protocols]
            print_header(table, *names)
            for row in rows if names else ():
                found = [result(row, name) for name in names]
                print_row(row, *map(cell, found))
                if table == "headline" and "sense_accuracy" in found[0]:
                    print_row("senses; most frequent", *map(sense_cell, found))


def sense_cell(figures: dict[str, float]) -> str:
    return (
        f"{100 * figures['sense_accuracy']:.1f}; "
        f"{100 * figures['most_frequent_sense_accuracy']:.1f} of {figures['sense_words']:,}"
    )


if __name__ == "__main__":
    main()

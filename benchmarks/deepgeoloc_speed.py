"""DeepGeoloc's posts per second, beside what the machine's matrix products would allow.

    python benchmarks/deepgeoloc_speed.py DATA

The whole network, with its sense stage, is trained for one epoch on part of the COVID posts.
The stages before it run only briefly, since their quality does not change its speed.
"""

import cProfile
import pstats
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from common import best_time, data_parser, print_header
from deepgeoloc_protocols import covid, smaller
from deepgeoloc_runs import Bench

from isogloss.nn.device import precision
from isogloss.tasks.locate.deepgeoloc import disambiguation, model
from isogloss.tasks.locate.deepgeoloc.network import Network
from isogloss.tasks.locate.located import Located

BRIEF = {"context": "cbow", "embedding_epochs": 1, "window": 1, "epochs": 1}
SIDE = 2048


def product_limit(mixed: bool) -> float:
    """Operations a second in large products, at the network's precision: the best of ten."""
    with precision(mixed):
        matrix = torch.randn(SIDE, SIDE) @ torch.eye(SIDE)
        return 2 * SIDE**3 / best_time(lambda: matrix @ matrix, 10)


def operations_per_word(network: Network) -> int:
    layers = network.layers
    parts = (layers.first, layers.second, layers.attention)
    return 2 * sum(w.numel() for part in parts for w in part.parameters() if w.dim() == 2)


def profiled(job: Callable[[], Any]) -> tuple[float, float]:
    """Return the seconds, and the share of them inside the network's passes and its optimiser."""
    profile, start = cProfile.Profile(), time.perf_counter()
    profile.runcall(job)
    seconds = time.perf_counter() - start
    inside = {
        ("reading.py", "run"),
        ("disambiguation.py", "loss"),
        ("_tensor.py", "backward"),
        ("adam.py", "step"),
    }
    spent = pstats.Stats(profile).stats.items()
    found = [row[3] for (file, _, name), row in spent if (Path(file).name, name) in inside]
    return seconds, sum(found) / seconds


def main() -> None:
    parser = data_parser(__doc__)
    data = parser.parse_args().data
    bench, fit_network, jobs = Bench(smaller(covid(data, "dev"), 0.4)), model.fit_network, {}

    def timed_fit(reading: Any, lessons: Any, *rest: Any) -> None:
        measured = profiled(lambda: fit_network(reading, lessons, *rest))
        # A backward pass has twice the products of a forward one.
        jobs["Training"] = (3, reading.lengths[lessons.examples], *measured)

    with (
        patch.object(model, "fit_network", timed_fit),
        patch.object(disambiguation.Disambiguation, "pretrain"),
    ):
        locator = bench.fit("deepgeoloc", BRIEF | {"senses": data / "google_wsd"})
    problem, lengths = bench.problem(), locator.reading.lengths
    texts, rows = np.arange(len(lengths)), np.arange(len(problem.evidence))
    jobs["Predicting"] = (1, lengths, *profiled(lambda: locator.reading.scores(texts)))

    def from_text() -> None:
        Located(problem, locator.attach(problem), ["text"]).infer(rows, blind=True)

    jobs["From raw text to answers"] = (1, lengths, *profiled(from_text))

    limit, each = product_limit(locator.mixed_precision), operations_per_word(locator.model.network)
    print(f"{torch.get_num_threads()} threads; {limit / 1e9:.0f} GFLOP/s in matrix products;")
    print(f"{each / 1e6:.2f} MFLOP a word; {lengths.mean():.1f} words a post\n")
    print_header("Job", "Posts a second", "Limit", "Share of the limit", "Time in the network")
    for name, (passes, words, seconds, share) in jobs.items():
        rate, most = len(words) / seconds, limit / (passes * each * words.mean())
        print(f"| {name} | {rate:,.0f} | {most:,.0f} | {rate / most:.0%} | {share:.0%} |")


if __name__ == "__main__":
    main()

"""Time on GeoText-partial: our GCN and the default locator, beside the same GCN on PyG.

    python benchmarks/locate_speed.py DATA

Ours are timed from the frame of posts to the table of answers. The peer is timed for training and
predicting alone: its reading, TF-IDF and graph are free.
"""

import time
from dataclasses import replace

import numpy as np
import polars as pl
import torch
from common import print_header, seeded_parser
from locate_protocols import geotext
from locate_pyg import PygLocator

from isogloss.nn.device import best_device, has_fast_bfloat16
from isogloss.tasks.locate.methods import METHODS

PEER = "pyg"
ENTRANTS = {
    PEER: {"method": PEER},
    "gcn": {"method": "gcn"},
    "gcn-float32": {"method": "gcn", "setting": "mixed_precision=off"},
    "fused": {"method": "fused"},
}
_WARM_UP_POSTS = 15_000


def main() -> None:
    parser = seeded_parser(__doc__)
    ours = [name for name in ENTRANTS if name != PEER]
    parser.add_argument("--methods", nargs="+", choices=ours, default=ours)
    arguments = parser.parse_args()
    METHODS[PEER] = "locate_pyg:PygLocator"
    protocol, names = geotext(arguments.data, arguments.split), [PEER, *arguments.methods]

    # Load the atlas, the libraries and the compiled kernels before any clock starts.
    few = protocol.posts.head(_WARM_UP_POSTS)
    homes = protocol.labels.filter(pl.col("author").is_in(few["author"].implode()))
    for name in names:
        replace(protocol, posts=few, labels=homes).locate(0, **ENTRANTS[name])

    runs = []
    for seed in range(arguments.seeds):
        # Taking turns lets a busy spell slow every entrant alike.
        for name in names:
            start = time.perf_counter()
            answers = protocol.locate(seed, **ENTRANTS[name])
            seconds = PygLocator.seconds if name == PEER else time.perf_counter() - start
            runs.append({"name": name, "seconds": seconds, **protocol.score(answers)})

    precision = "has" if has_fast_bfloat16() else "lacks"
    print(f"{best_device()}, {torch.get_num_threads()} threads, {precision} bfloat16\n")
    print_header("method", "seconds", "times as fast", "acc@161", "mean km", "median km")
    peer = np.mean([run["seconds"] for run in runs if run["name"] == PEER])
    for mean in pl.DataFrame(runs).group_by("name", maintain_order=True).mean().to_dicts():
        print(
            f"| {mean['name']} | {mean['seconds']:.1f} | {peer / mean['seconds']:.1f} "
            f"| {mean['acc@161']:.1f} | {mean['mean km']:.0f} | {mean['median km']:.0f} |"
        )


if __name__ == "__main__":
    main()

"""What it costs in accuracy that a saved model identifies nobody.

python benchmarks/locate_saved.py DATA
"""

import tempfile
from dataclasses import replace

import numpy as np
import polars as pl
from common import print_header, seeded_parser
from locate_protocols import PROTOCOLS

import isogloss


def main() -> None:
    arguments = seeded_parser(__doc__).parse_args()
    print_header("protocol", "how", "region right", "calibration")
    for name, load in PROTOCOLS.items():
        protocol = load(arguments.data, arguments.split)
        is_new = pl.col(protocol.key).is_in(protocol.truth[protocol.key].implode())
        strangers = replace(protocol, posts=protocol.posts.filter(is_new), labels=None)
        runs: dict[str, list[dict[str, float]]] = {}
        for seed in range(arguments.seeds):
            with tempfile.TemporaryDirectory() as model:
                known = protocol.posts.remove(is_new)
                isogloss.train(
                    "locate",
                    known,
                    labels=protocol.labels,
                    unit=protocol.unit,
                    seed=seed,
                    output=model,
                )
                answers = {
                    "fitted on the spot": protocol.locate(seed),
                    "saved, given the labelled posts again": protocol.locate(seed, model=model),
                    "saved, given only the new posts": strangers.locate(seed, model=model),
                }
            for how, table in answers.items():
                runs.setdefault(how, []).append(protocol.score(table))
        for how, scores in runs.items():
            region, error = (
                np.mean([s[figure] for s in scores]) for figure in ("region", "calibration")
            )
            print(f"| {name} | {how} | {region:.1f} | {error:.3f} |", flush=True)


if __name__ == "__main__":
    main()

"""Accuracy of the locators on the public protocols, as means over seeds.

The default locator, beside the linear baselines:
    python benchmarks/locate_accuracy.py DATA

With few labels, beside the graph paper's methods:
    python benchmarks/locate_accuracy.py DATA --protocols geotext --shares 0.01 0.05 0.2 \
        --methods fused gcn dcca featconcat
"""

from itertools import product

import numpy as np
from common import print_header, print_row, seeded_parser
from locate_linear import CLASSIFIERS, locate_linear
from locate_protocols import PROTOCOLS, Protocol

from isogloss.tasks.locate.methods import METHODS

# Each figure's decimals. `region` and `acc@161` are per cent.
FIGURES = {"acc@161": 1, "mean km": 0, "median km": 0, "region": 1, "calibration": 3}
# The baseline that is usually quoted for each protocol.
BASELINES = {"geotext": "logistic", "cikm": "svm", "covid": "svm"}


def run(
    protocol: Protocol, method: str, share: float, seed: int, settings: list[str]
) -> dict[str, float]:
    given = protocol if share == 1 else protocol.with_share_of_labels(share, seed)
    if method in CLASSIFIERS:
        return given.score(locate_linear(given, method, seed))
    return given.score(given.locate(seed, method=method, setting=settings))


def cell(name: str, runs: list[dict[str, float]]) -> str:
    if name not in runs[0]:
        return ""
    values, decimals = [figures[name] for figures in runs], FIGURES[name]
    return f"{np.mean(values):.{decimals}f} ±{np.ptp(values) / 2:.{decimals}f}"


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--protocols", nargs="+", choices=PROTOCOLS, default=list(PROTOCOLS))
    parser.add_argument("--methods", nargs="+", choices=[*METHODS, *CLASSIFIERS])
    parser.add_argument("--shares", nargs="+", type=float, default=[1], help="of the labels")
    parser.add_argument("--setting", action="append", default=[], metavar="NAME=VALUE")
    arguments = parser.parse_args()
    if arguments.shares != [1] and "covid" in arguments.protocols:
        parser.error("--shares is for the protocols that label authors: geotext and cikm")

    print(f"Means of {arguments.seeds} seeds ± half their range, on {arguments.split}")
    print_header("protocol", "labels", "method", *FIGURES)
    for name in arguments.protocols:
        protocol = PROTOCOLS[name](arguments.data, arguments.split)
        for share, method in product(
            arguments.shares, arguments.methods or ["fused", BASELINES[name]]
        ):
            seeds = range(arguments.seeds)
            runs = [run(protocol, method, share, seed, arguments.setting) for seed in seeds]
            print_row(name, f"{share:.0%}", method, *(cell(figure, runs) for figure in FIGURES))


if __name__ == "__main__":
    main()

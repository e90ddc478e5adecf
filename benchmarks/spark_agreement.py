"""Whether Spark, on two executors, gives the answers of one machine.

python benchmarks/spark_agreement.py DATA_FOLDER [--posts 200000] [--keep FOLDER]
"""

import tempfile
from pathlib import Path

import polars as pl
from common import data_parser, print_table
from million import collection

import isogloss

MASTER = "local-cluster[2,1,1024]"
MEASURES = ("authors", "share", "positive", "negative")


def rows(command: str, files: list[Path], **options: object) -> tuple[object, ...]:
    here, there = (getattr(isogloss, command)(files, spark=s, **options) for s in (None, MASTER))
    scores = [name for name in here.columns if name == "confidence" or name.startswith("p_")]
    same = [here[name].eq_missing(there[name]) for name in here.columns if name not in scores]
    alike = pl.select(pl.all_horizontal(same)).to_series()
    gaps = [(here[name] - there[name]).filter(alike).abs().max() or 0 for name in scores]
    return command, f"{here.height:,}", (~alike).sum(), f"{max(gaps, default=0):.4f}"


def estimates(files: list[Path]) -> list[tuple[object, ...]]:
    here, there = (isogloss.analyze(files, spark=s).estimates for s in (None, MASTER))
    both = here.join(there, on=["region", "period", "topic"])
    table = []
    for name in MEASURES:
        inside = both[f"{name}_right"].is_between(both[f"{name}_low"], both[f"{name}_high"])
        table.append(
            (name, f"{here[name].count():,}", f"{inside.count():,}", f"{inside.mean():.2%}")
        )
    return table


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--posts", type=int, default=200_000)
    parser.add_argument("--keep", type=Path, help="a folder in which the posts stay for next time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        files = collection(arguments.data, arguments.keep or Path(name), arguments.posts)
        isogloss.train("locate", files, output=(model := Path(name, "model")))
        commands = {"convert": {}, "sentiment": {}, "dialect": {}, "locate": {"model": model}}
        print_table(
            ("Command", "Rows", "Rows that differ", "Largest gap in a probability"),
            (rows(command, files, **options) for command, options in commands.items()),
        )
        header = ("Estimate", "Cells on one machine", "On both", "Inside the interval")
        print_table(header, estimates(files))


if __name__ == "__main__":
    main()

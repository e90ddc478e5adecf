"""The whole of `isogloss analyze` on a million posts, beside the stack that analysts assemble.

python benchmarks/million.py DATA_FOLDER --peers PYTHON [--posts 1000000] [--keep FOLDER]
python benchmarks/million.py DATA_FOLDER --tenfold

PYTHON is a Python 3.11 with carmen, pandas, scikit-learn and vaderSentiment. With --tenfold,
isogloss runs against itself on ten times the posts, which need 25 GB of disk.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl
from common import RSS_UNIT, data_parser
from million_posts import PER_FILE, collection_files, homes_file

from isogloss.places.atlas import load_atlas
from isogloss.places.distance import distance_km
from isogloss.places.points import resolve_points

ISOGLOSS = (sys.executable, "-m", "isogloss")
HERE = Path(__file__).parent
_WARMING_POSTS = 20_000


def measured(*command: object) -> tuple[float, float, float]:
    """Return a command's wall seconds, CPU seconds and peak memory in GB."""
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(list(map(str, command))).pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    peak = usage.ru_maxrss * RSS_UNIT / 1e9
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def collection(data: Path, folder: Path, posts: int) -> list[Path]:
    """Write it in a process of its own, because a child's peak memory starts at its parent's."""
    files = collection_files(folder / f"{posts}.jsonl", posts)
    if not all(file.exists() for file in files):
        measured(sys.executable, HERE / "million_posts.py", data, files[0], "--posts", posts)
    return files


def accuracy(answers: pl.DataFrame, homes: pl.DataFrame) -> str:
    """Both tools' points are put in regions by the same atlas. No answer is a wrong one."""
    pairs = homes.join(answers.select("author", "lat", "lon"), on="author", suffix="_given")
    truth, given = pairs.select("lat", "lon"), pairs.select("lat_given", "lon_given").fill_null(0)
    regions = [
        resolve_points(*points, load_atlas()).select("row", "region") for points in (truth, given)
    ]
    right = regions[0].join(regions[1], on=["row", "region"]).height
    near = (distance_km(*truth.to_numpy().T, *given.to_numpy().T) <= 161).sum()
    return f"{right / homes.height:.1%} | {near / homes.height:.1%}"


def row(name: str, posts: int, run: tuple[float, float, float]) -> str:
    return f"| {name} | {run[0]:.1f} | {run[1]:.1f} | {posts / run[0]:,.0f} | {run[2]:.2f} |"


def beside_peer(files: list[Path], out: Path, arguments: argparse.Namespace) -> None:
    ours = measured(*ISOGLOSS, "analyze", *files, "-o", out / "ours")
    peer = measured(arguments.peers, HERE / "million_peer.py", out / "peer", *files)
    # `analyze` writes nothing about any one author, so the same locator runs again, untimed.
    measured(*ISOGLOSS, "locate", *files, "--min-confidence", 0, "-o", out / "authors.csv")
    homes = pl.read_parquet(homes_file(files[0])).filter(split=arguments.split)
    print("| | seconds | CPU seconds | posts a second | peak GB | right region | within 161 km |")
    print("|---|---|---|---|---|---|---|")
    for name, run, folder in (("isogloss", ours, out), ("the peer", peer, out / "peer")):
        answers = pl.read_csv(folder / "authors.csv", schema_overrides={"author": pl.String})
        print(row(name, arguments.posts, run), accuracy(answers, homes), "|")
    print(f"\n{peer[0] / ours[0]:.1f} times as fast. {homes.height:,} hidden authors were scored.")


def tenfold(files: list[Path], out: Path, arguments: argparse.Namespace) -> None:
    more = collection(arguments.data, files[0].parent, 10 * arguments.posts)
    small, large = (
        measured(*ISOGLOSS, "analyze", *some, "-o", out / "ours") for some in (files, more)
    )
    print("| posts | seconds | CPU seconds | posts a second | peak GB |\n|---|---|---|---|---|")
    for posts, run in ((arguments.posts, small), (10 * arguments.posts, large)):
        print(row(f"{posts:,}", posts, run))
    print(f"\nTen times the posts take {large[0] / small[0]:.1f} times as long.")


def main() -> None:
    parser = data_parser(__doc__, splits=True)
    parser.add_argument("--peers", default=sys.executable)
    parser.add_argument("--posts", type=int, default=PER_FILE)
    parser.add_argument("--tenfold", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder in which the posts stay for next time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        files = collection(arguments.data, arguments.keep or out, arguments.posts)
        # Kernels are compiled once for an installation, so that is not timed.
        few = collection(arguments.data, files[0].parent, _WARMING_POSTS)
        measured(*ISOGLOSS, "analyze", *few, "-o", out / "ours")
        (tenfold if arguments.tenfold else beside_peer)(files, out, arguments)


if __name__ == "__main__":
    main()

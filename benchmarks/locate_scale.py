"""Time and memory of `isogloss locate` on 450,000 generated authors, and on a tenth of them.

python benchmarks/locate_scale.py

The posts are the demo's, moved to the 600 largest US towns and given a long tail of words, local
and not, so that there are about as many cells and features as a real collection has.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from common import print_header

from isogloss.places.atlas import load_atlas
from isogloss.synthetic import generate

TOWNS = 600
TAIL_WORDS = 8  # in each post


def collection(authors: int) -> pl.DataFrame:
    random = np.random.default_rng(0)
    posts = generate(authors)
    towns = load_atlas().towns.filter(country="US").top_k(TOWNS, by="population")
    sizes = towns["population"].to_numpy()
    home = np.sort(random.choice(TOWNS, authors, p=sizes / sizes.sum()))
    author = posts["author"].rank("dense").to_numpy().astype(np.int64) - 1
    town = towns[home[author]]

    def sometimes(rate: float, pattern: str, numbers: np.ndarray) -> pl.Expr:
        chosen = pl.Series(random.random(posts.height) < rate)
        return pl.when(chosen).then(pl.format(pattern, pl.Series(numbers)))

    neighbour = (author + random.integers(1, 60, posts.height)) % authors
    parts = [
        pl.col("text").str.replace(r"@\w+| in [A-Z][\w ]+ -", ""),
        *(sometimes(1, "w{}", random.zipf(1.2, posts.height) % 500_000) for _ in range(TAIL_WORDS)),
        sometimes(0.1, "#local{}", home[author] * 20 + random.integers(20, size=posts.height)),
        sometimes(0.04, "in {}", town["city"]),
        sometimes(0.3, "@user{}", neighbour),
        sometimes(0.2, "@star{}", random.zipf(1.3, posts.height) % 100_000),
    ]
    names_town = pl.col("profile_location").str.contains(", [A-Z]{2}$")
    return posts.select(
        "id",
        "created_at",
        "lang",
        *(
            pl.when(pl.col(axis).is_not_null()).then(town[axis]).alias(axis)
            for axis in ("lat", "lon")
        ),
        author=pl.format("user{}", pl.Series(author)),
        text=pl.concat_str(parts, separator=" ", ignore_nulls=True),
        profile_location=pl.when(names_town)
        .then(town["city"] + ", " + town["region"].str.slice(3))
        .otherwise("profile_location"),
        true_region=town["region"],
    )


def measure(folder: Path, authors: int) -> float:
    source, output = folder / f"{authors}.parquet", folder / "located.parquet"
    # In a process of its own, because a child's peak memory starts at its parent's.
    subprocess.run(
        [sys.executable, __file__, "--authors", str(authors), "--write", source], check=True
    )
    command = [sys.executable, "-m", "isogloss", "locate", source, "-o", output]
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit("isogloss locate failed")
    truth = pl.read_parquet(source, columns=["author", "true_region"])
    answered = pl.read_parquet(output).drop_nulls("region").join(truth.unique(), on="author")
    right = (answered["region"] == answered["true_region"]).mean()
    print(
        f"| {authors:,} | {truth.height:,} | {seconds:.1f} | {usage.ru_maxrss / 1e6:.2f} "
        f"| {answered.height / authors:.1%} | {right:.1%} |",
        flush=True,
    )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--authors", type=int, default=450_000)
    parser.add_argument("--write", type=Path, help="only write the collection to this Parquet file")
    arguments = parser.parse_args()
    if arguments.write:
        collection(arguments.authors).write_parquet(arguments.write)
        return
    print_header("authors", "posts", "seconds", "peak GB", "given a region", "right")
    with tempfile.TemporaryDirectory() as folder:
        # The first, smallest run also fills the cache of compiled kernels.
        times = [measure(Path(folder), arguments.authors // part) for part in (100, 10, 1)]
    print(f"\nTen times the authors take {times[2] / times[1]:.1f} times as long.")


if __name__ == "__main__":
    main()

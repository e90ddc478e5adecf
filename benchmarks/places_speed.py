"""Strings and points per second, and the wait for a first answer, beside the peers."""

import subprocess
import sys

import polars as pl
import shapely
from common import best_time, show
from places_common import PEERS, arguments, run_peer
from places_data import covid_posts

import isogloss
from isogloss.places.atlas import load_atlas
from isogloss.places.points import resolve_points

REPEATS = 5
CARMEN_POINTS = 300
FIRST_ANSWER = "import isogloss, polars; isogloss.geocode(polars.Series(['Paris, TX']))"


def strings(column: pl.Series, peers: str) -> None:
    distinct = column.unique(maintain_order=True)
    seconds = {
        "isogloss": [
            best_time(lambda each=each: isogloss.geocode(each), REPEATS)
            for each in (column, distinct)
        ]
    }
    for peer in PEERS:
        reply = run_peer(peers, peer, [column.to_list(), distinct.to_list()] * REPEATS)
        seconds[peer] = [min(reply["seconds"][i::2]) for i in (0, 1)]
    fastest = [min(seconds[peer][i] for peer in PEERS) for i in (0, 1)]
    show(
        f"Profiles: a column of {len(column)}, and its {len(distinct)} distinct strings",
        [
            {
                "method": method,
                "column per second": round(len(column) / whole),
                "x faster peer": fastest[0] / whole,
                "distinct per second": round(len(distinct) / once),
                "x faster peer, distinct": fastest[1] / once,
            }
            for method, (whole, once) in seconds.items()
        ],
    )


def points(table: pl.DataFrame, peers: str) -> None:
    atlas = load_atlas()
    tree = shapely.STRtree(atlas.boundaries.shapes)
    positions = table.select("lon", "lat").to_numpy()
    carmen = run_peer(peers, "Carmen 2 points", [positions[:CARMEN_POINTS].tolist()])
    rates = {
        "isogloss (region and town)": table.height
        / best_time(lambda: resolve_points(table["lat"], table["lon"], atlas)),
        "shapely tree (region only)": table.height
        / best_time(lambda: tree.query(shapely.points(positions), "intersects")),
        "Carmen 2 (nearest town)": CARMEN_POINTS / carmen["seconds"][0],
    }
    rows = [{"method": method, "points per second": round(rate)} for method, rate in rates.items()]
    show(f"GPS points: {table.height} distinct", rows)


def cold_start(peers: str) -> None:
    ours, carmen = [], []
    for _ in range(3):
        ours.append(
            best_time(lambda: subprocess.run([sys.executable, "-c", FIRST_ANSWER], check=True), 1)
        )
        carmen.append(run_peer(peers, "Carmen 2", [])["load"])
    row = {"isogloss, new process to first answer": min(ours), "Carmen 2, load only": min(carmen)}
    show("Cold start, in seconds", [row | {"ratio": min(ours) / min(carmen)}])


if __name__ == "__main__":
    options = arguments(__doc__)
    posts = covid_posts(options.data)
    strings(posts["profile_location"].drop_nulls(), options.peers)
    cold_start(options.peers)
    points(posts.select("lat", "lon").unique(maintain_order=True), options.peers)

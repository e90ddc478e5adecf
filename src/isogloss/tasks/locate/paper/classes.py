"""The classes that a network chooses among, and how they spread over the problem's cells."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.places.distance import distance_km
from isogloss.stats.sparse import from_entries, row_shares
from isogloss.tasks.locate.paper.nodes import Nodes
from isogloss.tasks.locate.paper.partitions import PARTITIONS


def usual_bucket(labelled: float, with_evidence: float) -> float:
    """Let classes grow in number with the people who can be learned from: quickly up to 60, which
    suits GeoText, then slowly up to the 256 that the paper has on Twitter-US."""
    root = with_evidence**0.5
    return float(labelled / min(1.5 * root, np.clip(0.4 * root, 60, 256)))


@dataclass(frozen=True)
class Classes:
    of_node: NDArray[np.int64]  # (nodes,) -1 without a label
    cells: csr_array  # (classes, cells) where each class's training members live; rows sum to 1

    @classmethod
    def over(
        cls, nodes: Nodes, partition: str, bucket: float, min_authors: int, seed: int
    ) -> "Classes":
        """Partition the training points. Labels that name only a region make a class for each.

        Held-out nodes, and the members of a class of under `min_authors`, join the nearest class.
        """
        points = nodes.training.filter(pl.col("area").is_null())
        areas = nodes.training.drop_nulls("area")
        numbers = np.empty(0, np.int64)
        if points.height:
            points_each = points.height / points["author"].n_unique()
            size = round(max(bucket, min_authors) * points_each)
            numbers = PARTITIONS[partition](points.select("lat", "lon").to_numpy(), size, seed)
        by_area = points.height + areas["area"].rank("dense").to_numpy()
        members = pl.concat([points, areas]).with_columns(group=np.concatenate([numbers, by_area]))
        people_in = pl.col("author").n_unique().over("group")
        members = members.filter(people_in >= people_in.max().clip(0, min_authors)).with_columns(
            pl.col("group").rank("dense") - 1
        )
        centres = members.group_by("group").agg(pl.median("lat", "lon")).sort("group")

        of_node = np.full(len(nodes), -1)
        of_node[members["node"]] = members["group"]
        for others in nodes.labels.join(members, on="node", how="anti").iter_slices():
            lat, lon = (others[axis].to_numpy()[:, None] for axis in ("lat", "lon"))
            km = distance_km(lat, lon, centres["lat"].to_numpy(), centres["lon"].to_numpy())
            of_node[others["node"]] = km.argmin(axis=1)
        training = nodes.training["node"].to_numpy()
        shape = (centres.height, len(nodes))
        membership = from_entries(of_node[training], training, nodes.training["weight"], shape)
        return cls(of_node, row_shares(membership @ nodes.homes))

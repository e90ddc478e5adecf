"""Two ways to cut labelled points into classes. Points are (points, 2): latitude, longitude."""

import numpy as np
from numpy.typing import NDArray

from isogloss.places.distance import to_space

Points = NDArray[np.float64]


def kd_tree(points: Points, bucket: int, seed: int) -> NDArray[np.int64]:
    """Halve the widest axis until no leaf has more than `bucket` points that differ."""
    leaf_of_point, leaves = np.empty(len(points), np.int64), 0
    waiting = [np.arange(len(points))]
    while waiting:
        members = waiting.pop()
        spread = np.ptp(points[members], axis=0)
        if len(members) <= bucket or not spread.any():
            leaf_of_point[members] = leaves
            leaves += 1
            continue
        values = points[members, spread.argmax()]
        middle = np.median(values)
        lower = values <= middle if middle < values.max() else values < middle
        waiting += [members[~lower], members[lower]]
    return leaf_of_point


def k_means(points: Points, bucket: int, seed: int) -> NDArray[np.int64]:
    """Cluster on the globe, with `bucket` points in a cluster on average."""
    from sklearn.cluster import KMeans

    distinct, which, counts = np.unique(
        points.round(3), axis=0, return_inverse=True, return_counts=True
    )
    clusters = min(-(-len(points) // bucket), len(distinct))
    found = KMeans(clusters, random_state=seed % 2**32).fit(
        to_space(*distinct.T), sample_weight=counts
    )
    return np.asarray(found.labels_[which], np.int64)


PARTITIONS = {"kd": kd_tree, "kmeans": k_means}

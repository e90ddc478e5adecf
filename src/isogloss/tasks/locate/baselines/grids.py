"""Three ways to cut the map into cells. Points are (points, 2): latitude, longitude."""

import numpy as np

from isogloss.tasks.locate.baselines.base import Partition
from isogloss.tasks.locate.paper.partitions import Points, kd_tree


def uniform(points: Points, degrees: float) -> Partition:
    """Squares of equal size in degrees, each standing at its middle."""
    corners, numbers = np.unique(np.floor(points / degrees), axis=0, return_inverse=True)
    return numbers, (corners + 0.5) * degrees


def median_tree(points: Points, bucket: float) -> Partition:
    """Leaves of a k-d tree that is split at medians, each at the middle of its points' box."""
    numbers = kd_tree(points, round(bucket), 0)
    low, high = np.full((numbers.max() + 1, 2), np.inf), np.full((numbers.max() + 1, 2), -np.inf)
    np.minimum.at(low, numbers, points)
    np.maximum.at(high, numbers, points)
    return numbers, (low + high) / 2


def midpoint_tree(points: Points, bucket: float) -> Partition:
    """Leaves of a k-d tree that is split halfway along its longer side, each at the centroid of
    its points (Roller et al. 2012)."""
    numbers, centroids = np.empty(len(points), np.int64), list[Points]()
    waiting = [np.arange(len(points))]
    while waiting:
        members = waiting.pop()
        own = points[members]
        values = own[:, np.ptp(own, axis=0).argmax()]
        lower = values <= (values.min() + values.max()) / 2
        if len(members) <= bucket or lower.all():
            numbers[members] = len(centroids)
            centroids.append(own.mean(axis=0))
        else:
            waiting += [members[~lower], members[lower]]
    return numbers, np.array(centroids)

"""Distances and centres on the globe."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

EARTH_RADIUS_KM = 6371.0088
KM_PER_DEGREE = EARTH_RADIUS_KM * np.pi / 180

Floats = NDArray[np.float64]


def distance_km(lat1: ArrayLike, lon1: ArrayLike, lat2: ArrayLike, lon2: ArrayLike) -> Floats:
    """Return great-circle distances between points in degrees. The arguments broadcast."""
    lat1, lon1, lat2, lon2 = (
        np.radians(np.asarray(degrees)) for degrees in (lat1, lon1, lat2, lon2)
    )
    haversine = (
        np.sin((lat2 - lat1) / 2) ** 2
        + np.cos(lat1) * np.cos(lat2) * np.sin((lon2 - lon1) / 2) ** 2
    )
    return np.asarray(2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.clip(haversine, 0, 1))))


def to_space(lat: ArrayLike, lon: ArrayLike) -> Floats:
    """Return positions in km from the Earth's centre, shape (points, 3).

    Straight lines between them have no seam at 180° and match short distances on the ground.
    """
    lat, lon = np.radians(np.asarray(lat)), np.radians(np.asarray(lon))
    directions = [np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)]
    return np.asarray(EARTH_RADIUS_KM * np.column_stack(directions))


def centre_of_population(lat: Floats, lon: Floats, people: Floats) -> tuple[float, float]:
    """Return the point of least total distance to the people (Weiszfeld's iteration).

    Unlike the mean, it is not pulled into empty land or sea by a few distant settlements.
    """
    positions = to_space(lat, lon)
    centre = np.average(positions, axis=0, weights=people)
    for _ in range(60):
        pull = people / np.maximum(np.linalg.norm(positions - centre, axis=1), 0.5)
        centre = pull @ positions / pull.sum()
    x, y, z = centre
    return float(np.degrees(np.arctan2(z, np.hypot(x, y)))), float(np.degrees(np.arctan2(y, x)))

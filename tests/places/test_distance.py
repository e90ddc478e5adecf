import numpy as np
import pytest

from isogloss.places.distance import centre_of_population, distance_km


def test_distances_broadcast_and_cross_the_date_line():
    km = distance_km(0, 179.5, np.array([0, 90, 0]), np.array([-179.5, 0, -0.5]))
    assert km == pytest.approx([111.195, 10007.6, 20015.1], abs=0.1)


def test_the_centre_stays_with_the_majority():
    lat, lon, people = np.array([[10.0, 20, 60], [50, 80, 40]]).T
    assert centre_of_population(lat, lon, people) == pytest.approx((10, 20), abs=0.02)

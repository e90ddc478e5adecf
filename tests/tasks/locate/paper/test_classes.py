import numpy as np
import pytest

from isogloss.tasks.locate.paper.classes import Classes
from isogloss.tasks.locate.paper.nodes import Nodes
from isogloss.tasks.locate.paper.partitions import k_means, kd_tree


def test_the_kd_tree_halves_the_widest_axis():
    points = np.array([[0, 0], [1, 10], [2, 1], [3, 11]], float)
    assert kd_tree(points, 2, 0).tolist() == [0, 1, 0, 1]
    assert kd_tree(points, 4, 0).tolist() == [0, 0, 0, 0]


def test_identical_points_stay_together():
    points = np.array([[5, 5], [5, 5], [5, 5], [0, 5]], float)
    assert kd_tree(points, 1, 0).tolist() == [1, 1, 1, 0]


def test_k_means_has_no_seam_at_the_date_line():
    pytest.importorskip("sklearn")
    east, west, *others = k_means(np.array([[0, 179], [0, -179], [0, 1], [0, -1]], float), 2, 0)
    assert east == west != others[0] == others[1]


@pytest.mark.parametrize(("min_authors", "count"), [(1, 3), (10, 2)])
def test_regions_are_classes_and_small_ones_can_be_merged(problem_of, min_authors, count):
    regions = ["US-TX"] * 20 + ["US-NY"] * 20 + ["US-OK"] * 6
    authors = [f"user{number}" for number in range(len(regions))]
    problem = problem_of([(name, "hi") for name in authors], {"author": authors, "region": regions})
    classes = Classes.over(Nodes(problem, 0), "kd", 50, min_authors, 0)
    texas, new_york, oklahoma = (set(part) for part in np.split(classes.of_node, [20, 40]))
    assert len(texas) == len(new_york) == len(oklahoma) == 1
    assert (texas == oklahoma) == (count == 2)
    assert classes.cells.sum(axis=1) == pytest.approx([1] * count)

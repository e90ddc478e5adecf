from math import sqrt

import numpy as np
import pytest
from scipy.sparse import csr_array

from isogloss.tasks.locate.paper.graph import neighbours, normalised
from isogloss.tasks.locate.paper.nodes import Nodes


def pairs(problem, names, max_audience=2):
    links = neighbours(Nodes(problem, 0), max_audience).tocoo()
    assert set(links.data) <= {1}
    return {names[hearer] + names[heard] for hearer, heard in zip(*links.coords, strict=True)}


def both_ways(*links):
    return {*links, *(link[::-1] for link in links)}


def test_normalising_a_path_and_a_lone_node():
    path = csr_array([[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]], dtype=np.float32)
    link = 1 / sqrt(6)
    expected = [[1 / 2, link, 0, 0], [link, 1 / 3, link, 0], [0, link, 1 / 2, 0], [0, 0, 0, 1]]
    assert normalised(path).toarray() == pytest.approx(np.array(expected))


def test_an_outside_handle_links_its_audience_unless_it_is_a_celebrity(problem_of):
    posts = [("ann", "@cafe @star"), ("bob", "@cafe @cafe @star"), ("cy", "@star"), ("di", "hi")]
    assert pairs(problem_of(posts), "abcd") == both_ways("ab")
    assert pairs(problem_of(posts), "abcd", max_audience=3) == both_ways("ab", "ac", "bc")


def test_a_labelled_person_without_posts_is_a_node_and_links_their_contacts(problem_of):
    posts = [("ann", "@Zed"), ("bob", "@zed"), ("cy", "@zed"), ("di", "@di")]
    problem = problem_of(posts, {"author": ["zed"], "region": ["US-TX"]})
    assert pairs(problem, "abcdz") == both_ways("az", "bz", "cz", "ab", "ac", "bc")


def test_a_post_hears_only_from_other_labelled_authors(problem_of):
    posts = [("ann", "@cafe"), ("bob", "@cafe"), ("bob", "hello"), ("cy", "@ann @bob")]
    problem = problem_of(posts, {"author": ["ann"], "region": ["US-TX"]}, unit="post")
    assert pairs(problem, "0123A") == {"1A", "3A"}

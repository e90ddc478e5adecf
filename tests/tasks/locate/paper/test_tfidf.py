from math import hypot, log

import numpy as np
import pytest

from isogloss.tasks.locate.paper.nodes import Nodes
from isogloss.tasks.locate.paper.tfidf import Tfidf


def test_a_word_counts_once_for_each_author(problem_of):
    posts = [("a", "tea tea bun"), ("b", "tea bun"), ("c", "tea"), ("d", "mine"), ("d", "mine too")]
    problem = problem_of(posts)
    tfidf = Tfidf.fit(problem.evidence, np.arange(4), min_authors=2)
    tea, bun = log(5 / 4) + 1, log(5 / 3) + 1
    both = [tea / hypot(tea, bun), bun / hypot(tea, bun)]
    rows = tfidf.transform(Nodes(problem, 0)).toarray()
    assert rows == pytest.approx(np.array([both, both, [1, 0], [0, 0]]))

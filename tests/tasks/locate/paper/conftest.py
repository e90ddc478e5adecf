import polars as pl
import pytest

from isogloss.places.atlas import load_atlas
from isogloss.read import read_posts
from isogloss.tasks.locate.evidence import collect_evidence
from isogloss.tasks.locate.labels import read_labels
from isogloss.tasks.locate.paper.base import WORDS
from isogloss.tasks.locate.problem import Problem


@pytest.fixture(scope="session")
def problem_of():
    """Make a problem from posts, as a frame or as (author, text), and labels."""

    def make(posts, labels=None, unit="author"):
        atlas = load_atlas()
        if not isinstance(posts, pl.DataFrame):
            posts = pl.DataFrame(posts, ["author", "text"], orient="row")
        with read_posts(posts) as collection:
            evidence = collect_evidence(collection.posts, atlas, WORDS, unit)
        return Problem(evidence, atlas, labels and read_labels(pl.DataFrame(labels), atlas))

    return make

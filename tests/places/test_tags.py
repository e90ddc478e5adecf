import polars as pl
import pytest

from isogloss.places.readings import READING_SCHEMA
from isogloss.places.tags import TAG_SCHEMA, read_tags


def tags(*rows) -> pl.DataFrame:
    return pl.DataFrame(
        [row + (None,) * (5 - len(row)) for row in rows], schema=TAG_SCHEMA, orient="row"
    )


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        (("Memphis, TN", "city", "US", 35.13, -89.92), ("US", "US-TN", "Memphis")),
        (("Washington, USA", "region", "US"), ("US", "US-WA", None)),
        (("New York, USA", "region", "US"), ("US", "US-NY", None)),
        (("Georgia, USA", "region", "US"), ("US", "US-GA", None)),
        (("Georgia", "country", "GE"), ("GE", None, None)),
        (("México", "country"), ("MX", None, None)),
        (("Newcastle", "city", "AU"), ("AU", "AU-NSW", "Newcastle")),
        (("Sydney, New South Wales",), ("AU", "AU-NSW", "Sydney")),
        (("Victoria, Australia",), ("AU", "AU-VIC", None)),
        # A venue is placed by its box, whatever its name seems to say.
        (("Paris Nail Bar", "city", "US", 41.88, -87.63), ("US", "US-IL", "Chicago")),
        (("Qzqzq", "city", "FR"), ("FR", None, None)),
    ],
)
def test_a_tag_resolves_at_its_own_level(atlas, tag, expected):
    found = read_tags(tags(tag), atlas)
    assert found.select("country", "region", "city").rows() == [expected]
    assert 0.5 < found["weight"].item() <= 1


def test_rows_without_a_tag_are_left_out(atlas):
    texas = ("Texas, USA", "region", "US")
    assert read_tags(tags((), texas, ("qzqzq",), texas), atlas)["row"].to_list() == [1, 3]
    assert read_tags(tags(), atlas).schema == READING_SCHEMA

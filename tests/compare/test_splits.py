from datetime import UTC, datetime

import polars as pl
import pytest

from isogloss import IsoglossError, IsoglossWarning
from isogloss.compare.splits import Split
from isogloss.posts import Posts


def test_the_draw_is_a_fifth_whatever_the_order():
    authors = pl.Series([f"user{number}" for number in range(100)])
    drawn = set(Split().draw(authors))
    assert len(drawn) == 20
    assert drawn == set(Split().draw(authors.reverse())) != set(Split(seed=1).draw(authors))


def test_by_time_nothing_is_learned_from_the_future():
    days = [datetime(2024, 1, day, tzinfo=UTC) for day in (1, 2, 3, 4, 5, 6, 7)]
    posts, tested = Split("time").mark(
        Posts.of(pl.DataFrame({"author": [*"abcdeae", "f"], "created_at": [*days, None]}))
    )
    assert ("".join(posts.table.collect()["author"]), posts.count) == ("abcdeef", 7)
    assert tested.arg_true().to_list() == [4, 5]


def test_by_column_an_author_on_both_sides_is_reported():
    table = pl.DataFrame({"author": [*"aabc"], "part": ["train", " Test", None, "dev"]})
    with pytest.warns(IsoglossWarning, match="1 authors have posts both"):
        _, tested = Split(column="part").mark(Posts.of(table))
    assert tested.to_list() == [False, True, False, False]
    with pytest.raises(IsoglossError, match="has the value a"):
        Split(column="author").mark(Posts.of(table))

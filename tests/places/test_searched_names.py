import polars as pl

from isogloss.places.searched_names import SEARCHED_NAMES, choose_names


def test_the_stored_names_are_those_of_the_bundled_gazetteer():
    assert pl.read_parquet(SEARCHED_NAMES).equals(choose_names()), "run train_places.py DATA names"

import polars as pl
import pytest

from isogloss.errors import IsoglossError
from isogloss.places.levels import coarsen
from isogloss.places.profiles import read_profiles


def test_finer_levels_empty_and_the_point_moves_to_the_centre(atlas):
    readings = read_profiles(pl.Series(["Lubbock, TX", "Canada"]), atlas, floor=0.5)
    regions = coarsen(readings, "region", atlas)
    assert regions.select("level", "region", "town", "city").rows() == [
        ("region", "US-TX", None, None),
        ("country", None, None, None),
    ]
    assert regions["lat"][0] == atlas.regions.filter(region="US-TX")["lat"].item()
    countries = coarsen(readings, "country", atlas)
    assert countries["region"].null_count() == 2
    assert countries["lon"][0] == atlas.countries.filter(country="US")["lon"].item()


def test_an_unknown_level_is_refused(atlas):
    with pytest.raises(IsoglossError, match="--level street: not known"):
        coarsen(pl.DataFrame(), "street", atlas)

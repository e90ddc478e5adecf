import polars as pl
import pytest
import shapely

from isogloss.places.atlas import DATA


def test_the_bundled_data_stays_small():
    assert sum(file.stat().st_size for file in DATA.iterdir()) < 15e6


@pytest.mark.parametrize(
    ("country", "count"), [("US", 51), ("IT", 20), ("FR", 13), ("ES", 19), ("KE", 47), ("IN", 36)]
)
def test_regions_are_of_the_first_level(atlas, country, count):
    assert atlas.regions.filter(country=country).height == count


def test_the_uk_is_its_four_nations(atlas):
    nations = atlas.regions.filter(country="GB")["region"].to_list()
    assert nations == ["GB-ENG", "GB-NIR", "GB-SCT", "GB-WLS"]


def test_every_town_is_in_a_listed_area(atlas):
    towns = atlas.towns
    assert towns["town"].to_list() == list(range(towns.height))
    assert towns.join(atlas.countries, on="country", how="anti").is_empty()
    strays = towns.drop_nulls("region").join(atlas.regions, on=["country", "region"], how="anti")
    assert strays.is_empty()
    assert atlas.regions["region"].str.contains(r"^[A-Z]{2}-[A-Z0-9]{1,3}$").all()


def test_boundaries_agree_with_the_towns(atlas):
    towns = atlas.towns.gather_every(20)
    found = atlas.areas_at(towns["lat"].to_numpy(), towns["lon"].to_numpy())
    assert found["region"].eq_missing(towns["region"]).mean() > 0.99


def test_a_redrawn_region_is_not_given_to_the_country_next_door(atlas):
    towns = atlas.towns.filter(pl.col("country").is_in(["GH", "NA"]), pl.col("population") > 20_000)
    found = atlas.areas_at(towns["lat"].to_numpy(), towns["lon"].to_numpy())
    assert found["country"].to_list() == towns["country"].to_list()


def test_a_centre_of_population_is_where_the_people_are(atlas):
    nevada = atlas.regions.filter(region="US-NV").row(0, named=True)
    assert (nevada["lat"], nevada["lon"]) == pytest.approx((36.2, -115.1), abs=0.3)
    total = atlas.regions.filter(country="US").select(pl.sum("population")).item()
    assert total == pytest.approx(atlas.countries.filter(country="US")["population"].item(), 0.01)


def test_outlines_come_in_the_order_asked_for(atlas):
    wales, nowhere, texas = atlas.outlines(["GB-WLS", "ZZ-1", "US-TX"])
    assert shapely.contains_xy(wales, -3.6, 52.3)
    assert nowhere.is_empty
    assert shapely.contains_xy(texas, -99, 31)
    assert atlas.country_outlines(["GB"])[0].area > 5 * wales.area

import polars as pl
import pytest

from isogloss.places.profiles import read_profiles
from isogloss.places.settle import settle

AUSTRALIA = ["Sydney", "Melbourne, Victoria", "Brisbane", "Perth, WA", "Adelaide", "Canberra"]
BRITAIN = ["Leeds", "Glasgow", "Bristol, UK", "Cardiff", "Manchester, England", "Liverpool"]


def first_row(atlas, strings: list[str]) -> pl.DataFrame:
    settled = settle(read_profiles(pl.Series(strings), atlas), atlas)
    return settled.filter(row=0).sort("weight", descending=True)


@pytest.mark.parametrize(("others", "region"), [(AUSTRALIA, "AU-NSW"), (BRITAIN, "GB-ENG")])
def test_the_collection_settles_a_split_name(atlas, others, region):
    best = first_row(atlas, ["Newcastle", *others * 3]).row(0, named=True)
    assert best["region"] == region
    assert best["weight"] > 0.7


def test_regions_settle_a_name_within_one_country(atlas):
    oregon = ["Portland, OR", "Eugene, Oregon", "Salem, OR", "Bend, OR"]
    assert first_row(atlas, ["Springfield", *oregon * 5])["region"][0] == "US-OR"


@pytest.mark.parametrize("copies", [1, 1000])
def test_a_split_name_does_not_settle_itself(atlas, copies):
    alone = read_profiles(pl.Series(["Georgia"]), atlas)["weight"].to_list()
    assert first_row(atlas, ["Georgia"] * copies)["weight"].to_list() == pytest.approx(alone)


def test_a_plain_reading_survives_a_local_collection(atlas):
    best = first_row(atlas, ["London, Ontario", *BRITAIN * 500]).row(0, named=True)
    assert best["region"] == "CA-ON"
    assert best["weight"] > 0.9


def test_each_row_keeps_its_total(atlas):
    readings = read_profiles(pl.Series(["Newcastle", "Paradise", *AUSTRALIA]), atlas)
    before, after = (
        each.select(pl.sum("weight").over("row"))["weight"].to_list()
        for each in (readings, settle(readings, atlas))
    )
    assert after == pytest.approx(before)

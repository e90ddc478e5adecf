import polars as pl

from isogloss.places.atlas import load_atlas
from isogloss.posts import POST_SCHEMA
from isogloss.tasks.locate.homes import TAG_COLUMNS, geotag_homes, geotags

DENVER, BOULDER, AURORA, MIAMI = (
    (39.74, -104.98),
    (40.01, -105.27),
    (39.73, -104.83),
    (25.77, -80.19),
)


def home(*tags):
    """Each tag is a point, or the name of a place."""
    rows = [
        {"place": tag} if isinstance(tag, str) else {"lat": tag[0], "lon": tag[1]} for tag in tags
    ]
    posts = pl.DataFrame(rows, {name: POST_SCHEMA[name] for name in TAG_COLUMNS})
    found = geotag_homes(geotags(posts.with_columns(row=pl.lit(0, pl.UInt32)), load_atlas())[0])
    return found.select("region", "point_lat").row(0)


def test_the_medoid_is_not_pulled_by_a_holiday():
    assert home(MIAMI, BOULDER, DENVER, DENVER, AURORA) == ("US-CO", DENVER[0])


def test_a_point_outranks_the_tags_of_its_own_state():
    assert home("Colorado, USA", "Colorado, USA", DENVER) == ("US-CO", DENVER[0])


def test_many_state_tags_outrank_one_point_elsewhere():
    assert home("Texas, USA", "Texas, USA", MIAMI) == ("US-TX", None)


def test_country_tags_come_last():
    assert home("United States", "United States", MIAMI) == ("US-FL", MIAMI[0])

import polars as pl
import pytest

from isogloss.places.profiles import read_profiles
from isogloss.places.readings import READING_SCHEMA

QUALIFIED = [
    ("London, Ontario", "CA-ON", "London"),
    ("Paris, TX", "US-TX", "Paris"),
    ("Perth, WA", "AU-WA", "Perth"),
    ("Toronto, CA", "CA-ON", "Toronto"),
    ("Chennai, TN", "IN-TN", "Chennai"),
    ("Athens, Georgia", "US-GA", "Athens"),
    ("Córdoba, España", "ES-AN", "Córdoba"),
    ("Campinas/SP", "BR-SP", "Campinas"),
    ("Hyderabad, Pakistan", "PK-SD", "Hyderabad"),
    ("portland me", "US-ME", "Portland"),
    ("AustinTX", "US-TX", "Austin"),
]
SHORT = [
    ("RJ", "BR-RJ", "Rio de Janeiro"),
    ("Jaipur, RJ", "IN-RJ", "Jaipur"),
    ("KL", "MY-14", "Kuala Lumpur"),
    ("NYC", "US-NY", "New York City"),
    ("she/her | ATL", "US-GA", "Atlanta"),
    ("Philly", "US-PA", "Philadelphia"),
    ("Bay Area", "US-CA", None),
    ("CDMX", "MX-CMX", "Mexico City"),
    ("NSW", "AU-NSW", None),
    ("L.A.", "US-CA", "Los Angeles"),
]
STYLED = [
    ("الرياض", "SA-01", "Riyadh"),
    ("طرابلس، لبنان", "LB-AS", "Tripoli"),
    ("Москва", "RU-MOW", "Moscow"),
    ("서울", "KR-11", "Seoul"),
    ("神奈川県横浜市", "JP-14", "Yokohama"),
    ("𝓒𝓱𝓲𝓬𝓪𝓰𝓸", "US-IL", "Chicago"),
    ("c h i c a g o", "US-IL", "Chicago"),
    ("📍Leeds", "GB-ENG", "Leeds"),
    ("Leeds 🇺🇦", "GB-ENG", "Leeds"),
]
COORDINATES = [
    ("ÜT: 40.7,-73.9", "US-NY", "New York City"),
    ("33°52′S 151°12′E", "AU-NSW", "Sydney"),
    ("N 41°15' 0'' / W 95°57' 0''", "US-NE", "Omaha"),
]
COARSE = [
    ("Texas", "US-TX", None),
    ("West Virginia", "US-WV", None),
    ("Nowhereville, CA", "US-CA", None),
    ("Essex, UK", "GB-ENG", None),
]


def read(atlas, text: str) -> pl.DataFrame:
    return read_profiles(pl.Series([text]), atlas)


@pytest.mark.parametrize(
    ("text", "region", "city"), QUALIFIED + SHORT + STYLED + COORDINATES + COARSE
)
def test_the_likeliest_reading(atlas, text, region, city):
    best = read(atlas, text).row(0, named=True)
    assert (best["region"], best["city"]) == (region, city)
    assert best["weight"] > 0.5


@pytest.mark.parametrize(
    ("text", "country"),
    [
        ("🇨🇦", "CA"),
        ("USA", "US"),
        ("UAE", "AE"),
        ("Naija", "NG"),
        ("Deutschland", "DE"),
        ("日本", "JP"),
    ],
)
def test_a_country_stays_a_country(atlas, text, country):
    assert read(atlas, text).select("level", "country", "region").row(0) == (
        "country",
        country,
        None,
    )


@pytest.mark.parametrize(
    "text",
    [
        "the moon",
        "Worldwide",
        "in your heart",
        "love, me",
        "nice to meet you",
        "Reading books",
        "Latin America",
        "en tu corazón",
        "في قلب أمي",
        "www.visitlondon.com",
        "10.16 12.25",
    ],
)
def test_junk_names_no_place(atlas, text):
    assert read(atlas, text)["weight"].sum() < 0.3


@pytest.mark.parametrize(
    ("text", "level", "areas"),
    [
        ("Georgia", "country", {"US", "GE"}),
        ("Newcastle", "country", {"GB", "AU"}),
        ("Springfield", "region", {"US-IL", "US-MA", "US-MO"}),
        ("London / NYC", "country", {"GB", "US"}),
        ("عمان", "country", {"OM", "JO"}),
    ],
)
def test_an_ambiguous_string_stays_split(atlas, text, level, areas):
    readings = read(atlas, text)
    assert areas <= set(readings.filter(pl.col("weight") > 0.05)[level])
    assert readings["weight"].max() < 0.9
    assert 0.7 < readings["weight"].sum() <= 1


def test_rows_keep_their_position_through_repeats_and_blanks(atlas):
    strings = pl.Series([None, "Nairobi", "", "48.857, 2.352", "Nairobi", "?!", "Oslo " * 100_000])
    best = read_profiles(strings, atlas).unique("row", keep="first", maintain_order=True)
    assert best.filter(pl.col("row") < 6).select("row", "city").rows() == [
        (1, "Nairobi"),
        (3, "Paris"),
        (4, "Nairobi"),
    ]


@pytest.mark.parametrize("strings", [[], [None], ["!!"], ["qzqzq"]])
def test_no_places_give_an_empty_table(atlas, strings):
    readings = read_profiles(pl.Series(strings, dtype=pl.String), atlas)
    assert readings.schema == READING_SCHEMA
    assert readings.is_empty()


def test_a_string_reads_the_same_in_any_company(atlas):
    crowd = pl.Series([*(f"flat {number}" for number in range(10_500)), "Springfield"])
    together = read_profiles(crowd, atlas).filter(row=10_500)
    alone = read(atlas, "Springfield")
    assert together["town"].equals(alone["town"])
    assert together["weight"].to_list() == pytest.approx(alone["weight"].to_list(), abs=1e-4)

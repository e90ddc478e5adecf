"""Listing the names, codes and short forms of every place."""

import airportsdata
import polars as pl

from atlas import iso
from isogloss.places.distance import distance_km
from isogloss.places.gazetteer import Source
from isogloss.places.spelling import plain_name

# What follows these words tells namesakes apart, and people leave it out.
_TAIL = r" (upon|on|under|by|am|an|im|sur|en|de|del|do|da|dos|di|d|and) .+$"
_BRACKET = r"\s*\(.*"
_COMPASS = r"^(north|south|great|greater|el|al) "
_DIVISION_WORDS = (
    r"^(منطقه|محافظه|ولايه|اماره|estado de|provincia de|provincia di|kabupaten|kota|changwat) "
    r"| (область|край|shi|si|gun|ken|do|sheng|ili|kommun|lan)$| [都府県市省区縣]$"
)
_SMALL_WORDS = ["of", "the", "and", "de", "del", "do", "da", "la", "y"]


def list_names(places: pl.DataFrame) -> pl.DataFrame:
    """Return `key` (the plain name without spaces), its number of `words`, `place` and `source`."""
    places = places.with_row_index("place")
    # A territory's one region repeats the territory.
    places = places.filter(
        (pl.col("kind") != "region") | ~pl.col("region").is_in(list(iso.TERRITORIES.values()))
    )
    town, name = pl.col("kind") == "town", pl.col("name")
    main = _plain(places, Source.MAIN)
    bracketed = places.filter(name.str.contains(r"\(")).with_columns(name.str.replace(_BRACKET, ""))
    others = places.drop("name").explode("names").rename({"names": "name"}).drop_nulls("name")
    others = others.filter(
        # GeoNames' lower-case spellings are machine transliterations that nobody types.
        ~town | ~name.str.contains("^[a-z]"),
        ~town | (pl.col("population") >= 3000) | name.str.contains(r"^\p{Latin}"),
    ).with_columns(name.str.replace(_BRACKET, ""))
    capitals = name.str.contains(r"^([A-Z]\.? ?){2,4}$")
    written = _plain(others.filter(~capitals), Source.OTHER)
    codes = places.drop("name").explode("codes").rename({"codes": "name"})
    table = pl.concat(
        [
            main,
            written,
            _plain(bracketed, Source.SHORTENED),
            *_shortened(main, written),
            _plain(codes.filter(name.str.contains("^[A-Za-z. ]+$")), Source.CODE),
            _plain(others.filter(capitals), Source.CAPITALS),
            _plain(_airports(places), Source.CAPITALS),
            _initials(main, written),
            _plain(_flags(places), Source.FLAG),
        ]
    )
    keyed = (
        table.select(
            "place",
            "source",
            key=name.str.replace_all(" ", ""),
            words=(name.str.count_matches(" ") + 1).cast(pl.UInt8),
        )
        .filter(pl.col("key").str.len_chars().is_between(2, 32), pl.col("words") <= 7)
        .filter(~pl.col("key").str.contains("^[0-9]+$"))
        .sort("source", "words")
        .unique(["place", "key"], keep="first")
    )
    return keyed.join(_repeats(keyed, places), on=["place", "key"], how="anti").sort("place", "key")


def _repeats(names: pl.DataFrame, places: pl.DataFrame) -> pl.DataFrame:
    """Return names that would split one place in two, as the city and the state of Berlin do."""
    named = names.join(
        places.select("place", "kind", "country", "region", "population"), on="place"
    )
    kind, share = pl.col("kind"), pl.col("population_town") / pl.col("population")
    pairs = named.filter(kind != "town").join(
        named.filter(kind="town"), on=["key", "country"], suffix="_town"
    )
    inside = pairs.filter(pl.col("region") == pl.col("region_town"))
    return pl.concat(
        [
            named.filter(kind="district")
            .join(named.filter(kind="region"), on=["key", "country"], how="semi")
            .select("place", "key"),
            inside.filter(share >= 0.05, kind="district").select("place", "key"),
            inside.filter(share >= 0.7, kind="region").select("place", "key"),
            pairs.filter(share >= 0.7, kind="country").select(place="place_town", key="key"),
        ]
    )


def _plain(table: pl.DataFrame, source: Source) -> pl.DataFrame:
    return table.select(
        "place", "kind", "population", plain_name(pl.col("name")), source=pl.lit(source, pl.UInt8)
    )


def _shortened(main: pl.DataFrame, written: pl.DataFrame) -> list[pl.DataFrame]:
    name, town, size = pl.col("name"), pl.col("kind") == "town", pl.col("population")
    bare = name.str.replace_all(iso.GENERIC_WORDS, "").str.replace_all(" +", " ").str.strip_chars()
    every = pl.concat([main, written]).filter(size >= 20_000)
    forms = [
        every.filter(~town).with_columns(bare),
        every.with_columns(name.str.replace_all(_DIVISION_WORDS, "")),
        main.filter(town, size >= 20_000).with_columns(name.str.replace(" city$|^city of ", "")),
        main.filter(size >= 50_000).with_columns(name.str.replace(_TAIL, "")),
        every.filter(size >= 20e6).with_columns(name.str.replace(_COMPASS, "")),
        _telling_words(every),
        every.filter(name.str.contains("^united .* of "), kind="country").with_columns(
            name.str.replace("^.* of ", "")
        ),
    ]
    return [form.with_columns(source=pl.lit(Source.SHORTENED, pl.UInt8)) for form in forms]


def _telling_words(names: pl.DataFrame) -> pl.DataFrame:
    """Return the words, such as "Emirates", that belong to one country's names alone."""
    name = pl.col("name")
    countries, others = names.filter(kind="country"), names.filter(pl.col("kind") != "country")
    words = countries.unique().with_columns(name.str.split(" ")).explode("name")
    return words.filter(
        name.str.len_chars() >= 5,
        pl.col("place").n_unique().over("name") == 1,
        (pl.len().over("name") >= 2) | ~name.str.contains("[a-z]"),
    ).join(others, on="name", how="anti")


def _initials(main: pl.DataFrame, written: pl.DataFrame) -> pl.DataFrame:
    formal = written.filter(pl.col("name").str.contains(r"^(kingdom|united|democratic) \w+ \w+ \w"))
    word = pl.element()
    letters = word.filter(~word.is_in(_SMALL_WORDS)).str.head(1)
    return (
        pl.concat([main.filter(pl.col("kind") != "district"), formal.filter(kind="country")])
        .filter(pl.col("population") >= 150_000)
        .with_columns(
            pl.col("name").str.split(" ").list.eval(letters).list.join(""),
            source=pl.lit(Source.INITIALS, pl.UInt8),
        )
    )


def _airports(places: pl.DataFrame) -> pl.DataFrame:
    listed = pl.DataFrame(list(airportsdata.load("IATA").values()))
    airports = listed.filter(pl.col("name").str.contains("International")).select(
        "iata", "country", north="lat", east="lon"
    )
    pairs = places.filter(pl.col("population") >= 100_000, kind="town").join(airports, on="country")
    km = distance_km(pairs["lat"], pairs["lon"], pairs["north"], pairs["east"])
    served = pairs.filter(km < 45).sort("population", "place").unique("iata", keep="last")
    return served.with_columns(name="iata")


def _flags(places: pl.DataFrame) -> pl.DataFrame:
    countries = places.filter(kind="country")
    nations = places.filter(kind="region", country="GB")
    flags = ["".join(chr(0x1F1A5 + ord(c)) for c in code) for code in countries["country"]]
    for code in nations["region"]:
        tags = "".join(chr(0xE0000 + ord(c)) for c in code.lower().replace("-", "") + "\x7f")
        flags.append(f"🏴{tags}")
    return pl.concat([countries, nations]).with_columns(name=pl.Series(flags))

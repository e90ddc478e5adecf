"""Which regions or countries the names in an outside series stand for."""

import polars as pl

from isogloss.estimate.rows import ALL
from isogloss.places.atlas import Atlas
from isogloss.places.profiles import read_profiles

_EVERYWHERE = ("ALL", "TOTAL", "NATIONAL", "WORLD", "GLOBAL", "OVERALL")
_LIKELY = 0.2  # of a reading of a name that is not spelled as the atlas has it


def possible_codes(names: pl.Series, atlas: Atlas) -> pl.DataFrame:
    """Return `place` and its possible `codes`, for each distinct name that is known.

    The other names settle most doubts: CA is California beside TX, and Canada beside FR.
    """
    given = names.unique(maintain_order=True).to_frame("place")
    given = given.with_columns(key=pl.col("place").str.to_uppercase().str.replace("_", "-"))
    # A system is the countries, or one country's regions.
    regions = atlas.regions.select("name", code="region", system=pl.col("country").fill_null("own"))
    countries = atlas.countries.select("name", code="country", system=pl.lit("countries"))
    areas, code = pl.concat([regions, countries]), pl.col("code")
    spellings = pl.concat(
        areas.select("code", "system", key=form.str.to_uppercase())
        for form in (code, code.str.replace("^..-", ""), pl.col("name"))
    )
    readings = read_profiles(given["place"], atlas).filter(
        pl.col("level") != "city", pl.col("weight") >= _LIKELY
    )
    loose = readings.select(
        given["place"].gather(readings["row"]), code=pl.coalesce("region", "country")
    )
    # US-ZZ or "Nowhere, US" is some part of a country, and not the whole.
    loose = loose.filter(code.str.contains("-") | ~pl.col("place").str.contains(r"[-,_/(]"))
    exact = given.join(spellings, on="key").drop("key")
    # An exact name comes first, but UK is the country as well as a province's code.
    is_short_country = (pl.col("place").str.len_chars() <= 3) & ~code.str.contains("-")
    is_plain = pl.col("place").is_in(exact["place"].implode()) & ~is_short_country
    found = pl.concat([exact, loose.remove(is_plain).join(areas.drop("name"), on="code")]).unique()
    found = found.with_columns(support=pl.n_unique("place").over("system"))
    best = found.filter(pl.col("support") == pl.max("support").over("place"))
    whole = given.filter(pl.col("key").is_in(_EVERYWHERE)).select("place", code=pl.lit(ALL))
    both = pl.concat([whole, best.join(whole, on="place", how="anti").select("place", "code")])
    return both.group_by("place").agg(codes=code.sort())

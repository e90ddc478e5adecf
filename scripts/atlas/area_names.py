"""The names of countries, regions and wider areas, from the published lists."""

from typing import Any

import polars as pl
import pycountry

from atlas import iso
from isogloss.places.gazetteer import Source
from isogloss.places.spelling import plain_name


def add_area_names(
    areas: pl.DataFrame, countries: dict[str, dict[str, Any]], *sources: dict[str, list[str]]
) -> pl.DataFrame:
    spoken_for = {name for source in sources for code in countries for name in source.get(code, [])}
    titles, names, codes = [], [], []
    for area in areas.iter_rows(named=True):
        code = {"country": area["country"], "region": area["region"]}.get(area["kind"])
        more = [name for source in sources for name in source.get(code, [])]
        if area["kind"] == "country":
            listed = pycountry.countries.get(alpha_2=code)
            formal = [getattr(listed, field, area["name"]) for field in ("name", "official_name")]
            translated = (
                each.gettext(name) for each in iso.catalogues("iso3166-1") for name in formal
            )
            # A few translations are another country's name by mistake.
            more += [name for name in translated if name not in spoken_for]
            area["codes"] = [code, countries[code]["iso3"]]
        titles.append(more[0] if more and area["kind"] == "region" else area["name"])
        names.append(area["names"] + more)
        codes.append(area["codes"] or [])
    return areas.with_columns(
        name=pl.Series(titles), names=pl.Series(names), codes=pl.Series(codes)
    )


def wider_names(
    names: pl.DataFrame, places: pl.DataFrame, *sources: dict[str, list[str]]
) -> pl.DataFrame:
    """Return the keys of the world, its continents and their parts, unless a place has them."""
    # "America" alone, which is area 019 in many languages, usually means the United States.
    areas = ["EU", *(f"{number:03}" for number in range(500) if number != 19)]
    listed = [name for source in sources for code in areas for name in source.get(code, [])]
    written = pl.DataFrame({"name": listed})
    large = (places["population"] >= 100_000) & (places["kind"] != "district")
    taken = names.filter(large.gather(names["place"]), pl.col("source") <= Source.OTHER)
    keys = written.select(key=plain_name(pl.col("name")).str.replace_all(" ", "")).unique()
    return keys.join(taken, on="key", how="anti").sort("key")

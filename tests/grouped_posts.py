"""Small collections written out as groups of like authors."""

import polars as pl

SYDNEY, NEWCASTLE, PERTH = (-33.87, 151.21), (-32.93, 151.78), (-31.95, 115.86)
NO_POINT = (None, None)


def collection(*groups):
    """Each group is: a name, how many authors, their point, profile, text and day of March."""
    rows = [
        (f"{name}{i}", *point, profile, text, f"2020-03-{day:02}")
        for name, size, point, profile, text, day in groups
        for i in range(size)
    ]
    columns = ["author", "lat", "lon", "profile_location", "text", "date"]
    return pl.DataFrame(rows, columns, orient="row", infer_schema_length=None)


def totals(analysis):
    table = analysis.estimates.filter(period="all", topic="all")
    return dict(table.select("region", "authors").rows())

"""Well-known nicknames and short forms that no gazetteer has, from places with too few geotagged
authors to learn them from. The list is model-written, and each entry is only one more reading."""

import polars as pl

from isogloss.places.atlas import load_atlas
from isogloss.places.gazetteer import Source, all_names

# A country's code, or that and the name of its town; and plain spellings.
_SHORT_FORMS = {
    "NG": "naija",
    "ZA": "mzansi",
    "AU": "straya",
    "GB": "blighty",
    "IN": "bharat, hindustan",
    "PH": "pinas",
    "US": "murica",
    "TT": "trinbago",
    "ZA Johannesburg": "jozi, joburg",
    "NG Lagos": "lasgidi",
    "BR Rio de Janeiro": "rj",
    "BR Belo Horizonte": "beaga",
    "BR São Paulo": "sampa",
    "BR Florianópolis": "floripa",
    "AR Buenos Aires": "bs as, baires",
    "MY Kuala Lumpur": "kl",
    "ID Yogyakarta": "jogja",
}


def short_forms() -> pl.DataFrame:
    """Return rows for the gazetteer."""
    places, rows = load_atlas().places.with_row_index("place"), []
    for where, spellings in _SHORT_FORMS.items():
        country, _, town = where.partition(" ")
        named = places.filter(kind="town", name=town) if town else places.filter(kind="country")
        place = named.filter(country=country).top_k(1, by="population")["place"].item()
        for words in map(str.split, spellings.split(",")):
            rows.append((place, Source.LEARNED, "".join(words), len(words)))
    return pl.DataFrame(rows, schema=all_names().schema, orient="row")

"""The topics paper's rule: a post's tag, else its author's profile, else a place that it names."""

from typing import Any

import polars as pl

from isogloss.places.atlas import Atlas
from isogloss.places.settle import area_votes, settle
from isogloss.stats.sparse import from_entries, row_shares
from isogloss.stats.totals import Keyed, Whole
from isogloss.tasks.locate.cell_plan import name_outside
from isogloss.tasks.locate.evidence import Evidence
from isogloss.tasks.locate.whereabouts import Whereabouts

_LIKELY = 0.5
_PLACE = ["row", "level", "region", "lat", "lon"]


class PaperRule:
    """Nothing is learned. A source that names only a country is passed over, and an author is
    divided among the regions of those of their posts that have one."""

    def __init__(self, evidence: Evidence, atlas: Atlas, whole: Whole | None = None) -> None:
        """`evidence` has a row for each post. It may be a part of the `whole`."""
        whole, named = whole or Whole(), {"profile": evidence.profiles, "places": evidence.places}
        votes = whole.total("votes", lambda: {n: area_votes(r, atlas) for n, r in named.items()})
        sources = {"geotag": evidence.tags.with_columns(weight=1.0)}
        sources |= {name: settle(found, atlas, votes=votes[name]) for name, found in named.items()}
        placed = pl.concat(
            (
                _likeliest(found).with_columns(source=pl.lit(name))
                for name, found in sources.items()
            ),
            how="vertical_relaxed",
        )
        placed = placed.with_columns(author=evidence.owners[placed["row"].to_numpy()])
        self._coverage = {name: placed.filter(source=name)["author"].n_unique() for name in sources}
        self._posts = placed.unique("row", keep="first", maintain_order=True)
        self._authors = len(evidence.authors)
        self._regions = whole.total("regions", lambda: Keyed.of(self._posts.select("region")))

    def whereabouts(self) -> Whereabouts:
        regions = self._regions.table["region"]
        columns, shape = regions.search_sorted(self._posts["region"]), (self._authors, len(regions))
        posts = from_entries(self._posts["author"], columns, 1, shape)
        return Whereabouts.of(regions, row_shares(posts))

    def towns(self) -> pl.DataFrame:
        """As `Located.towns`."""
        parts = self._posts.with_columns(part=1 / pl.len().over("author", "region"))
        return parts.filter(level="city").select("author", "region", "lat", "lon", "part")

    def counts(self) -> dict[str, dict[str, int]]:
        """As `Problem.counts`."""
        return {"labels": {}, "coverage": self._coverage | {"graph": 0}}

    @staticmethod
    def summary(counts: dict[str, dict[str, int]]) -> dict[str, Any]:
        return {"trained": False, **counts, "held_out": None}


def _likeliest(readings: pl.DataFrame) -> pl.DataFrame:
    """The best reading of each row in its likeliest region, if that is likelier than not."""
    regional = name_outside(readings).filter(pl.col("level") != "country")
    ranked = regional.with_columns(total=pl.sum("weight").over("row", "region").round(4)).sort(
        "total", "weight", "region", descending=True, maintain_order=True
    )
    best = ranked.filter(pl.col("total") >= _LIKELY).unique("row", keep="first")
    return best.sort("row").select(_PLACE)

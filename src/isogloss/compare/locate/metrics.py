"""The figures of metrics.csv, from answers that have been marked against the truth."""

import numpy as np
import polars as pl

from isogloss.stats.bootstrap import Figures, bootstrap
from isogloss.stats.metrics import wilson_interval
from isogloss.tasks.locate.accuracy import MIN_CHECKED, summarise
from isogloss.tasks.locate.locator import Locator
from isogloss.tasks.locate.problem import Rows

BASELINE = "commonest_region"
COVERAGES = (10, 25, 50, 75)  # per cent


def metrics(marked: pl.DataFrame, seed: int, *, ranked: bool = True) -> pl.DataFrame:
    """Return `metric`, `value`, `low` and `high`. Unless `ranked`, all answers are as sure."""
    surest_first = marked.sort("p_region", descending=True, maintain_order=True)
    authors = surest_first["author"].rank("dense").to_numpy()
    return bootstrap(lambda rows: _figures(surest_first[rows], ranked), authors, seed)


def _figures(marked: pl.DataFrame, ranked: bool) -> Figures:
    usual, right = summarise(marked), marked["right"].to_numpy()
    km = marked["km"].drop_nulls().to_numpy()
    towns = marked["town"].eq_missing(marked["true_town"]).filter(marked["true_town"].is_not_null())
    figures = {
        "country_accuracy": usual["country_accuracy"],
        "region_accuracy": usual["region_accuracy"],
        "city_accuracy": towns.to_numpy().mean() if len(towns) >= MIN_CHECKED else None,
        "within_161_km": usual["within_161_km"],
        "mean_km": km.mean() if len(km) >= MIN_CHECKED else None,
        "median_km": usual["median_km"],
        "calibration_error": usual["calibration_error"],
    }
    if ranked:
        figures |= {name: usual[name] for name in ("answered", "accuracy_when_answered")}
        for coverage in COVERAGES:
            surest = right[: -(-len(right) * coverage // 100)]
            figures[f"accuracy_at_coverage_{coverage}"] = surest.mean()
    for source in ("labels", "geotag", "profile"):
        own = right[(marked["source"] == source).to_numpy()]
        if MIN_CHECKED <= len(own) < len(right):
            figures[f"region_accuracy_of_{source}"] = own.mean()
    return figures


def own_figures(locator: Locator) -> pl.DataFrame | None:
    """Return DeepGeoloc's accuracy on the held-out words of the sense corpus, as `metrics` does."""
    figures = dict(getattr(locator, "figures", dict)())
    if not figures:
        return None
    words, rates = figures.pop("sense_words"), list(figures.values())
    low, high = wilson_interval(rates, words)
    return pl.DataFrame({"metric": list(figures), "value": rates, "low": low, "high": high})


def commonest_region(homes: pl.DataFrame, rows: Rows) -> pl.DataFrame:
    """Give every row the region of most training homes, and the commonest place in it."""
    places = (
        homes.group_by("country", "region", "town", "lat", "lon", maintain_order=True)
        .len()
        .with_columns(p_region=pl.sum("len").over("region") / pl.sum("len"))
        .sort("p_region", pl.col("town").is_not_null(), "len", descending=True, maintain_order=True)
    )
    return pl.DataFrame({"row": rows.astype(np.uint32)}).join(places.head(1), how="cross")


def confusion(marked: pl.DataFrame) -> pl.DataFrame:
    """Count the answers for each true region. East comes first, so neighbours sit together."""
    east = marked.group_by("true_region").agg(east=pl.median("true_lon"))
    return (
        marked.group_by("true_region", answered_region="region")
        .len("answers")
        .join(east, on="true_region")
        .sort(-pl.col("east"), "true_region", "answered_region")
        .drop("east")
    )

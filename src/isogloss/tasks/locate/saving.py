"""Saving a fitted locator, with the places that it knows and a card that describes it."""

from typing import Any

import polars as pl

from isogloss.errors import IsoglossError
from isogloss.model_folder import ModelFolder
from isogloss.output import StrPath
from isogloss.places.atlas import Atlas
from isogloss.places.points import resolve_points
from isogloss.privacy import MIN_AUTHORS
from isogloss.tasks.locate.cell_plan import is_outside, name_outside
from isogloss.tasks.locate.located import Located
from isogloss.tasks.locate.problem import Problem

_CARD = """# A locator trained with isogloss

Method `{method}`, fitted to {labels:,} labelled {unit}s in {regions:,} regions. Apply it with
`isogloss locate INPUT --model FOLDER`.

{accuracy}

It holds no author's row, no handle and no text: only weights on hashed features and on places, each
of which at least {least} authors share. The mention graph is rebuilt from the input and
`--labels`. It knows the places, subjects and time of the posts that it learned from, and is less
accurate, and less well calibrated, on others.
"""


def check_savable(problem: Problem, least_labels: int) -> None:
    if problem.labelled_authors < least_labels or not len(problem.stored_cells):
        raise IsoglossError(
            f"{problem.labelled_authors} authors with posts have a geotag, a clear profile or "
            f"a label. A model needs {least_labels}, with {MIN_AUTHORS} in one region. "
            "Add some with --labels."
        )


def save_locator(located: Located, summary: dict[str, Any], folder: StrPath) -> dict[str, Any]:
    """Write the model, and return the summary that its card is made from."""
    problem = located.problem
    saved, cells = located.locator.to_folder(), problem.cells.table[problem.stored_cells]
    # Towns are stored by position, since their numbers may change with the atlas.
    places = cells.select(
        "country",
        "region",
        "lat",
        "lon",
        is_town=pl.col("town").is_not_null(),
        town_share=pl.col("town_share").round(2),
        weight=pl.col("labels").round(),
    )
    saved.settings["places"] = places.to_dicts()
    held_out = (summary["held_out"] or {}).get("by_source", {}).get("all")
    accuracy = "Too few were held out to measure its accuracy."
    if held_out:
        accuracy = (
            f"On {held_out['authors']:,} held-out {problem.evidence.unit}s the likeliest region "
            f"was right for {held_out['region_accuracy']:.1%}; the commonest holds "
            f"{held_out['commonest_region_share']:.1%}."
        )
    card = _CARD.format(
        method=saved.method,
        labels=sum(summary["labels"].values()),
        unit=problem.evidence.unit,
        regions=places["region"].n_unique(),
        accuracy=accuracy,
        least=MIN_AUTHORS,
    )
    saved.save(folder, card)
    return summary


def remembered_places(saved: ModelFolder, atlas: Atlas, name: StrPath) -> pl.DataFrame:
    """Return a saved locator's cells as weighted points of this atlas."""
    places = pl.DataFrame(saved.settings["places"]).with_row_index("row")
    foreign = places.filter(~is_outside(pl.col("region"))).join(
        atlas.regions, on="region", how="anti"
    )
    if foreign.height:
        raise IsoglossError(
            f"{name}: knows the area {foreign['region'].min()!s}, which is not among these "
            "regions. Use the --regions that it was trained with."
        )
    towns = name_outside(resolve_points(places["lat"], places["lon"], atlas)).select(
        "row", "region", "town"
    )
    found = places.join(towns, on=["row", "region"], how="left", maintain_order="left")
    return found.with_columns(level=pl.lit("city"), town=pl.when("is_town").then("town")).drop(
        "row", "is_town"
    )

"""How often the 90% intervals hold the truth, over the published cells of repeated trials.

Each trial draws authors from a population whose regions are known, hides most of their locations
and runs `analyze`. `authors` is checked against the drawn authors' true count, and the shares and
moods against the whole population's. Left out are figures that hold by definition.
"""

from collections.abc import Iterator

import polars as pl
from common import seeded_parser, show
from estimate_trials import (
    KEYS,
    LABELLED,
    Population,
    cikm,
    generated,
    geocov,
    true_figures,
    with_labels,
)

CHECKED = {
    "authors": pl.col("region") != "all",
    "share": pl.col("topic") != "all",
    "positive": pl.lit(True),
    "negative": pl.lit(True),
}


def trials(
    population: Population, drawn: float, labelled: float, count: int, shrink: bool
) -> Iterator[pl.DataFrame]:
    """Every other trial's labels are skewed."""
    whole, authors = true_figures(population.posts), population.posts["author"].unique().sort()
    for seed in range(count):
        some = pl.col("author").is_in(authors.sample(fraction=drawn, seed=seed).implode())
        posts = with_labels(population.posts.filter(some), labelled, seed % 2 == 1, seed)
        cells = population.estimates(posts, seed, shrink=shrink).remove(region="unknown")
        for name, checked in CHECKED.items():
            truth = true_figures(posts) if name == "authors" else whole
            both = cells.filter(checked).drop_nulls(name)
            both = both.join(truth.select(*KEYS, true=name), on=KEYS, how="left")
            low, high = pl.col(f"{name}_low"), pl.col(f"{name}_high")
            held = pl.col("true").fill_null(0).round(3).is_between(low, high)
            yield both.select(column=pl.lit(name), held=held, width=high - low)


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--shrink", action="store_true")
    parser.set_defaults(seeds=10)
    arguments = parser.parse_args()
    designs = {
        "cikm2010": (cikm(arguments.data, arguments.split), 0.2, LABELLED),
        "geocov19": (geocov(arguments.data, arguments.split), 0.2, 0.2),
        "generated": (generated(60_000), 0.05, 0.5),
    }
    cells = pl.concat(
        trial.with_columns(collection=pl.lit(name))
        for name, design in designs.items()
        for trial in trials(*design, arguments.seeds, arguments.shrink)
    )
    figures = cells.group_by("collection", "column", maintain_order=True)
    show("Coverage", figures.agg(pl.mean("held"), pl.median("width"), cells=pl.len()), 3)


if __name__ == "__main__":
    main()

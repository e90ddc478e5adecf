"""How well `analyze` counts the authors who give no location, beside copying the labelled shares.

In cikm2010, 30% of the authors keep their profile: at random, or with half of the states three
times as likely to. The labelled authors' true counts are taken off the published cells, and what
is left is compared with the other authors' truth.
"""

import polars as pl
from common import seeded_parser, show
from estimate_trials import KEYS, LABELLED, cikm, true_figures, with_labels


def errors(cells: pl.DataFrame, name: str) -> dict[str, float]:
    """Total variation over states, and over pairs of state and topic; and the mean error of a
    topic's share of a state's authors, weighted by the state's size."""
    count, true = pl.col(name), pl.col("true")

    def variation(rows: pl.DataFrame) -> float:
        return rows.select((count / count.sum() - true / true.sum()).abs().sum() / 2).item()

    def share(authors: pl.Expr) -> pl.Expr:
        return (authors / authors.filter(topic="all").first().over("region")).fill_nan(0).clip(0, 1)

    weight = true.filter(topic="all").first().over("region")
    shares = cells.with_columns(error=(share(count) - share(true)).abs(), weight=weight)
    mean = (pl.col("error") * pl.col("weight")).sum() / pl.sum("weight")
    return {
        "states": variation(cells.filter(topic="all")),
        "states by topic": variation(cells.remove(topic="all")),
        "topic shares": shares.remove(topic="all").select(mean).item(),
    }


def main() -> None:
    arguments = seeded_parser(__doc__).parse_args()
    population, rows = cikm(arguments.data, arguments.split), []
    for skewed in (False, True):
        for seed in range(arguments.seeds):
            posts = with_labels(population.posts, LABELLED, skewed, seed)
            tables = {
                "published": population.estimates(posts, seed),
                "copied": true_figures(posts.filter("labelled")),
                "true": true_figures(posts.remove("labelled")),
            }
            parts = (
                table.filter(pl.col("region") != "all", period="all").select(
                    *KEYS, pl.col("authors").alias(name)
                )
                for name, table in tables.items()
            )
            cells = pl.concat(parts, how="align").fill_null(0)
            cells = cells.with_columns(isogloss=(pl.col("published") - pl.col("copied")).clip(0))
            labels = "skewed" if skewed else "random"
            for name in ("isogloss", "copied"):
                rows.append({"labels": labels, "method": name, **errors(cells, name)})
    figures = pl.DataFrame(rows).group_by("labels", "method", maintain_order=True)
    show("Errors", figures.agg(pl.all().mean(), pl.max("states").alias("worst states")), 3)


if __name__ == "__main__":
    main()

"""What the commands that give a table of rows have in common."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import wraps
from typing import TYPE_CHECKING, Any, ParamSpec

import polars as pl

from isogloss.output import StrPath
from isogloss.posts import Posts

if TYPE_CHECKING:
    from isogloss.api.engine import Engine, Table
    from isogloss.text.tokens import Tokens

P = ParamSpec("P")


def collecting(rows: Callable[P, AbstractContextManager["Table"]]) -> Callable[P, pl.DataFrame]:
    """Make a command's Python twin. `rows` writes the output without holding it in memory, and
    only the twin, which returns it, loads it."""

    @wraps(rows)
    def twin(*arguments: P.args, **options: P.kwargs) -> pl.DataFrame:
        with rows(*arguments, **options) as table:
            return table.collect()

    twin.__name__ = twin.__qualname__ = rows.__name__.removesuffix("_rows")
    twin.__annotations__ = rows.__annotations__ | {"return": pl.DataFrame}
    twin.__signature__ = inspect.signature(rows).replace(return_annotation=pl.DataFrame)  # type: ignore[attr-defined]
    return twin


def scored(
    engine: "Engine",
    source: object,
    output: StrPath | None,
    score: Callable[["Tokens", pl.Series], pl.DataFrame],
    **options: Any,
) -> "Table":
    """Write `id` and each post's scores to `output`.

    `score` gets only the languages that the input gives: it has the tokens to tell the rest from.
    """
    from isogloss.text.batches import map_tokens

    def run(batch: pl.DataFrame, tokens: "Tokens", _: int) -> pl.DataFrame:
        return batch.select("id").hstack(score(tokens, batch["lang"]))

    def score_all(posts: Posts) -> Iterator[pl.DataFrame]:
        return map_tokens(run, posts, ["id", "lang"], "Scoring")

    engine.check_outputs(source, output)
    write = engine.table_output(output)
    table = engine.map_posts(engine.read(source, language=False, dates=False, **options), score_all)
    write(table)
    return table

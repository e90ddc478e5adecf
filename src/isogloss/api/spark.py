"""`isogloss.spark`: the row commands, giving Spark DataFrames.

Each takes its twin's options. The input is a Spark DataFrame, or paths with `spark=`.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from isogloss.api.convert import convert_rows
from isogloss.api.dialect import dialect_rows
from isogloss.api.engine import spark_of
from isogloss.api.locate import locate_rows
from isogloss.api.sentiment import sentiment_rows
from isogloss.errors import IsoglossError

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

__all__ = ["convert", "dialect", "locate", "sentiment"]


def convert(input: Any, **options: Any) -> "DataFrame":
    """Return the post table."""
    return _spread(convert_rows, input, options)


def locate(input: Any, **options: Any) -> "DataFrame":
    """Return `author`, the place columns and `evidence`."""
    return _spread(locate_rows, input, options)


def sentiment(input: Any, **options: Any) -> "DataFrame":
    """Return `id`, `sentiment` and its three probabilities."""
    return _spread(sentiment_rows, input, options)


def dialect(input: Any, **options: Any) -> "DataFrame":
    """Return `id`, `dialect` and `confidence`."""
    return _spread(dialect_rows, input, options)


def _spread(
    rows: Callable[..., AbstractContextManager[Any]], source: Any, options: dict[str, Any]
) -> "DataFrame":
    if spark_of(options.get("spark"), source) is None:
        raise IsoglossError(
            f"{source!s:.60}: is not a Spark DataFrame. Give one, or add spark=SESSION."
        )
    with rows(source, **options) as table:
        return table.to_spark()  # type: ignore[no-any-return]

"""`isogloss convert`."""

from typing import Annotated, Any

import typer

from isogloss.cli.options import Inputs, OutputFile, Seed, Spark
from isogloss.cli.read_options import with_read_options

LedgerFile = Annotated[
    str | None, typer.Option(metavar="FILE.json", help="Write what became of every record.")
]


@with_read_options
def command(
    inputs: Inputs,
    output: OutputFile = "-",
    ledger: LedgerFile = None,
    spark: Spark = None,
    seed: Seed = 0,
    **read_options: Any,
) -> None:
    """Turn any export into the post table: a row per post, with the same columns."""
    # Not `isogloss.convert`, which would load the whole table in order to return it.
    from isogloss.api.convert import convert_rows

    with convert_rows(inputs, output=output, ledger=ledger, spark=spark, **read_options):
        pass

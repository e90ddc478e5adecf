"""`isogloss convert`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from isogloss.cli.options import Inputs, OutputFile, Seed
from isogloss.cli.read_options import with_read_options

LedgerFile = Annotated[
    Path | None, typer.Option(metavar="FILE.json", help="Write what became of every record.")
]


@with_read_options
def command(
    inputs: Inputs,
    output: OutputFile = "-",
    ledger: LedgerFile = None,
    seed: Seed = 0,
    **read_options: Any,
) -> None:
    """Turn any export into the post table: a row per post, with the same columns."""
    # Not `isogloss.convert`, which would load the whole table in order to return it.
    from isogloss.api.convert import converted

    with converted(inputs, output, ledger, **read_options):
        pass

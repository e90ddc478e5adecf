"""`isogloss convert`."""

from typing import Annotated, Any

from typer import Option

from isogloss.cli import options
from isogloss.cli.groups import with_options
from isogloss.cli.read_options import Filters, Reading


class _Options:
    ledger: Annotated[
        str | None, Option(metavar="FILE.json", help="Write what became of every record.")
    ]


@with_options(_Options, options.Running, Reading, Filters)
def command(inputs: options.Inputs, output: options.OutputFile = "-", **given: Any) -> None:
    """Turn any export into the post table: a row per post, with the same columns."""
    from isogloss.api.convert import convert_rows

    with convert_rows(inputs, output=output, **given):
        pass

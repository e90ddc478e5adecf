"""`isogloss geocode`."""

from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli.options import Inputs, Level, OutputFile, Regions, Seed
from isogloss.cli.read_options import with_read_options


@with_read_options
def command(
    inputs: Inputs,
    output: OutputFile = "-",
    level: Level = "city",
    regions: Regions = None,
    mentions: Annotated[
        bool, typer.Option("--mentions", help="A row for each place that the text names, instead.")
    ] = False,
    seed: Seed = 0,
    **read_options: Any,
) -> None:
    """Turn profile locations into places: a row per input row, with every plausible reading."""
    isogloss.geocode(
        inputs,
        output=output,
        level=level,
        regions=regions,
        mentions=mentions,
        seed=seed,
        **read_options,
    )

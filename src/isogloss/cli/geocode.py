"""`isogloss geocode`."""

from typing import Annotated, Any

from typer import Option

from isogloss.cli import options
from isogloss.cli.groups import with_options
from isogloss.cli.read_options import Filters, Reading


class _Options:
    level: options.Level = "city"
    regions: options.Regions
    mentions: Annotated[
        bool, Option("--mentions", help="A row for each place that the text names, instead.")
    ] = False
    seed: options.Seed = 0


@with_options(_Options, Reading, Filters)
def command(inputs: options.Inputs, output: options.OutputFile = "-", **given: Any) -> None:
    """Turn profile locations into places: a row per input row, with every plausible reading."""
    from isogloss.api.geocode import geocode_rows

    with geocode_rows(inputs, output=output, **given):
        pass

"""`isogloss sentiment`."""

from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.read_options import with_read_options


@with_read_options
def command(
    inputs: options.Inputs,
    output: options.OutputFile = "-",
    method: Annotated[str, typer.Option(metavar="NAME", help="How to classify.")] = "linear",
    model: options.Model = None,
    seed: options.Seed = 0,
    **read_options: Any,
) -> None:
    """Score each English post as negative, neutral or positive."""
    isogloss.sentiment(inputs, output=output, method=method, model=model, seed=seed, **read_options)

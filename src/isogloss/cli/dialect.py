"""`isogloss dialect`."""

from typing import Annotated, Any

import typer

from isogloss.cli import options
from isogloss.cli.read_options import with_read_options
from isogloss.cli.sentiment import Model

Method = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="linear, or encoder for a Hugging Face classifier.",
        show_default="the model's own",
    ),
]
MinConfidence = Annotated[
    float,
    typer.Option(metavar="P", help="Leave the dialect empty below this. The paper used 0.9."),
]


@with_read_options
def command(
    inputs: options.Inputs,
    output: options.OutputFile = "-",
    method: Method = None,
    model: Model = None,
    min_confidence: MinConfidence = 0.0,
    spark: options.Spark = None,
    seed: options.Seed = 0,
    **read_options: Any,
) -> None:
    """Name each Arabic post's variety: MSA, EGY, GLF, LEV, IRQ or MGH."""
    # Not `isogloss.dialect`, which would load the whole table in order to return it.
    from isogloss.api.dialect import dialect_rows

    with dialect_rows(
        inputs,
        output=output,
        method=method,
        model=model,
        min_confidence=min_confidence,
        spark=spark,
        **read_options,
    ):
        pass

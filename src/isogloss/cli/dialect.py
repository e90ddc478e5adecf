"""`isogloss dialect`."""

from typing import Annotated, Any

from typer import Option

from isogloss.cli import options
from isogloss.cli.groups import with_options
from isogloss.cli.read_options import Filters, Reading
from isogloss.cli.sentiment import Model


class _Options:
    method: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="linear, or encoder for a Hugging Face classifier.",
            show_default="the model's own",
        ),
    ]
    model: Model
    min_confidence: Annotated[
        float, Option(metavar="P", help="Leave the dialect empty below this. The paper used 0.9.")
    ] = 0.0


@with_options(_Options, options.Running, Reading, Filters)
def command(inputs: options.Inputs, output: options.OutputFile = "-", **given: Any) -> None:
    """Name each Arabic post's variety: MSA, EGY, GLF, LEV, IRQ or MGH."""
    from isogloss.api.dialect import dialect_rows

    with dialect_rows(inputs, output=output, **given):
        pass

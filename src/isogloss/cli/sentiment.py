"""`isogloss sentiment`."""

from typing import Annotated, Any

import typer

from isogloss.cli import options
from isogloss.cli.read_options import with_read_options

Method = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="linear, vader, or encoder for a Hugging Face classifier.",
        show_default="the model's own",
    ),
]
Model = Annotated[
    str | None,
    typer.Option(
        metavar="DIR|NAME",
        help="A folder from train; with --method encoder, a Hugging Face name or folder.",
        show_default="bundled",
    ),
]
ModelLanguages = Annotated[
    list[str] | None,
    typer.Option(
        metavar="CODES",
        help="The languages that --model knows: en,fr or all.",
        show_default="those it was trained on, or en",
    ),
]


@with_read_options
def command(
    inputs: options.Inputs,
    output: options.OutputFile = "-",
    method: Method = None,
    model: Model = None,
    model_languages: ModelLanguages = None,
    spark: options.Spark = None,
    seed: options.Seed = 0,
    **read_options: Any,
) -> None:
    """Score each English or Arabic post as negative, neutral or positive."""
    # Not `isogloss.sentiment`, which would load the whole table in order to return it.
    from isogloss.api.sentiment import sentiment_rows

    with sentiment_rows(
        inputs,
        output=output,
        method=method,
        model=model,
        model_languages=model_languages,
        spark=spark,
        **read_options,
    ):
        pass

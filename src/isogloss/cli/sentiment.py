"""`isogloss sentiment`."""

from typing import Annotated, Any

from typer import Option

from isogloss.cli import options
from isogloss.cli.groups import with_options
from isogloss.cli.read_options import Filters, Reading

Model = Annotated[
    str | None,
    Option(
        metavar="DIR|NAME",
        help="A folder from train; with --method encoder, a Hugging Face name or folder.",
        show_default="bundled",
    ),
]
ModelLanguages = Annotated[
    list[str] | None,
    Option(
        metavar="CODES",
        help="The languages that --model knows: en,fr or all.",
        show_default="those it was trained on, or en",
    ),
]


class _Options:
    method: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="linear, vader, or encoder for a Hugging Face classifier.",
            show_default="the model's own",
        ),
    ]
    model: Model
    model_languages: ModelLanguages


@with_options(_Options, options.Running, Reading, Filters)
def command(inputs: options.Inputs, output: options.OutputFile = "-", **given: Any) -> None:
    """Score each English or Arabic post as negative, neutral or positive."""
    from isogloss.api.sentiment import sentiment_rows

    with sentiment_rows(inputs, output=output, **given):
        pass

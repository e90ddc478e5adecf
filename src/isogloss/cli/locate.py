"""`isogloss locate`."""

from typing import Annotated, Any

from typer import Option

from isogloss.cli import options
from isogloss.cli.groups import with_options
from isogloss.cli.read_options import Filters, Reading

MinConfidence = Annotated[
    float,
    Option(
        metavar="P",
        help="Answer at the finest level that is this likely. 0 gives every row its best region.",
    ),
]


class Locator:
    """Locating"""

    labels: options.Labels
    regions: options.Regions
    signals: options.Signals
    method: options.LocateMethod
    setting: options.Setting
    preset: options.Preset
    model: options.Model
    recogniser: options.Recogniser = "gazetteer"


class _Answers:
    unit: options.Unit = "author"
    min_confidence: MinConfidence = 0.8
    level: options.Level = "city"


@with_options(_Answers, Locator, options.Running, Reading, Filters)
def command(inputs: options.Inputs, output: options.OutputFile = "-", **given: Any) -> None:
    """Locate each author, learning from those with a geotag or a clear profile."""
    from isogloss.api.locate import locate_rows

    with locate_rows(inputs, output=output, **given):
        pass

"""`isogloss locate`."""

from typing import Annotated, Any

import typer

from isogloss.cli import options
from isogloss.cli.read_options import with_read_options

MinConfidence = Annotated[
    float,
    typer.Option(
        metavar="P",
        help="Answer at the finest level that is this likely. 0 gives every row its best region.",
    ),
]


@with_read_options
def command(
    inputs: options.Inputs,
    output: options.OutputFile = "-",
    labels: options.Labels = None,
    unit: options.Unit = "author",
    signals: options.Signals = None,
    min_confidence: MinConfidence = 0.8,
    level: options.Level = "city",
    regions: options.Regions = None,
    method: options.LocateMethod = None,
    setting: options.Setting = None,
    preset: options.Preset = None,
    model: options.Model = None,
    recogniser: options.Recogniser = "gazetteer",
    spark: options.Spark = None,
    seed: options.Seed = 0,
    **read_options: Any,
) -> None:
    """Locate each author, learning from those with a geotag or a clear profile."""
    from isogloss.api.locate import locate_rows

    with locate_rows(
        inputs,
        output=output,
        labels=labels,
        unit=unit,
        signals=signals,
        min_confidence=min_confidence,
        level=level,
        regions=regions,
        method=method,
        setting=setting,
        preset=preset,
        model=model,
        recogniser=recogniser,
        spark=spark,
        seed=seed,
        **read_options,
    ):
        pass

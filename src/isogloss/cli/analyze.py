"""`isogloss analyze`."""

from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.console import say_analysis
from isogloss.cli.read_options import with_read_options


@with_read_options
def command(
    inputs: options.Inputs,
    output: options.OutputFolder,
    period: Annotated[
        str, typer.Option(metavar="day|week|month", help="Weeks are ISO weeks.")
    ] = "week",
    topics: options.TopicCount = None,
    labels: options.Labels = None,
    regions: options.Regions = None,
    signals: options.Signals = None,
    method: options.LocateMethod = None,
    setting: options.Setting = None,
    model: options.Model = None,
    recogniser: options.Recogniser = "gazetteer",
    seed: options.Seed = 0,
    **read_options: Any,
) -> None:
    """The main job: write a report, and estimates by region, period and topic."""
    analysis = isogloss.analyze(
        inputs,
        output=output,
        period=period,
        topics=topics,
        labels=labels,
        regions=regions,
        signals=signals,
        method=method,
        setting=setting,
        model=model,
        recogniser=recogniser,
        seed=seed,
        **read_options,
    )
    say_analysis(analysis.run, output)

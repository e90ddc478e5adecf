"""`isogloss train`."""

from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.console import say
from isogloss.cli.read_options import with_read_options

Method = Annotated[str | None, typer.Option(metavar="NAME", help=options.TASK_METHODS)]


@with_read_options
def command(
    task: options.Task,
    inputs: options.Inputs,
    output: options.OutputFolder,
    method: Method = None,
    setting: options.Setting = None,
    preset: options.Preset = None,
    label_column: options.LabelColumn = None,
    label_map: options.LabelMap = None,
    split_column: options.SplitColumn = None,
    checkpoint: options.Checkpoint = None,
    labels: options.Labels = None,
    unit: options.AnyUnit = None,
    signals: options.Signals = None,
    regions: options.Regions = None,
    topics: options.TopicCount = None,
    seed: options.Seed = 0,
    **read_options: Any,
) -> None:
    """Fit a model and save it, to apply to other posts with --model."""
    summary = isogloss.train(
        task,
        inputs,
        output=output,
        method=method,
        setting=setting,
        preset=preset,
        label_column=label_column,
        label_map=label_map,
        split_column=split_column,
        checkpoint=checkpoint,
        labels=labels,
        unit=unit,
        signals=signals,
        regions=regions,
        topics=topics,
        seed=seed,
        **read_options,
    )
    learned = (
        f"{summary['topics']} topics"
        if task == "topics"
        else f"from {sum(summary['labels'].values()):,} labels"
    )
    say(f"Learned {learned}. See {output / 'README.md'}")

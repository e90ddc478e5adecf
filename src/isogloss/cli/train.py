"""`isogloss train`."""

from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.console import say, within
from isogloss.cli.groups import with_options
from isogloss.cli.read_options import Filters, Reading

Method = Annotated[str | None, typer.Option(metavar="NAME", help=options.TASK_METHODS)]


class _Options:
    method: Method
    setting: options.Setting
    preset: options.Preset
    label_column: options.LabelColumn
    label_map: options.LabelMap
    split_column: options.SplitColumn
    checkpoint: options.Checkpoint
    labels: options.Labels
    unit: options.AnyUnit
    signals: options.Signals
    regions: options.Regions
    topics: options.TopicCount
    spark: options.Spark
    seed: options.Seed = 0


@with_options(_Options, Reading, Filters)
def command(
    task: options.Task, inputs: options.Inputs, output: options.OutputFolder, **given: Any
) -> None:
    """Fit a model and save it, to apply to other posts with --model."""
    summary = isogloss.train(task, inputs, output=output, **given)
    learned = (
        f"{summary['topics']} topics"
        if task == "topics"
        else f"from {sum(summary['labels'].values()):,} labels"
    )
    say(f"Learned {learned}. See {within(output, 'README.md')}")

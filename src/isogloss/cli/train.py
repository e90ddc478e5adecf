"""`isogloss train`."""

from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.console import say
from isogloss.cli.read_options import with_read_options


@with_read_options
def command(
    task: Annotated[str, typer.Argument(metavar="TASK", help="What to train: locate.")],
    inputs: options.Inputs,
    output: options.OutputFolder,
    method: options.LocateMethod = None,
    setting: options.Setting = None,
    labels: options.Labels = None,
    label_column: options.LabelColumn = None,
    split_column: options.SplitColumn = None,
    unit: options.Unit = "author",
    signals: options.Signals = None,
    regions: options.Regions = None,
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
        labels=labels,
        label_column=label_column,
        split_column=split_column,
        unit=unit,
        signals=signals,
        regions=regions,
        seed=seed,
        **read_options,
    )
    say(f"Learned from {sum(summary['labels'].values()):,} labels. See {output / 'README.md'}")

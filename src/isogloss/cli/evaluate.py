"""`isogloss evaluate`."""

from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.console import say
from isogloss.cli.read_options import with_read_options

Task = Annotated[str, typer.Argument(metavar="TASK", help="What to evaluate: locate.")]
Methods = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        help="fused, gcn, dcca, featconcat, propagation or mlp. Repeatable.",
        show_default="fused",
    ),
]
Split = Annotated[
    str,
    typer.Option(
        metavar="author|time", help="Test on a random fifth of the authors, or the last to appear."
    ),
]
Sweep = Annotated[
    list[str] | None,
    typer.Option(
        metavar="labels|depth",
        help="Refit many times, to draw error against the share of labels or the GCN's depth. "
        "Steps may follow, as in depth=1,3,5. Repeatable.",
    ),
]


@with_read_options
def command(
    task: Task,
    inputs: options.Inputs,
    output: options.OutputFolder,
    method: Methods = None,
    setting: options.Setting = None,
    model: options.Model = None,
    labels: options.Labels = None,
    label_column: options.LabelColumn = None,
    split: Split = "author",
    split_column: options.SplitColumn = None,
    unit: options.Unit = "author",
    signals: options.Signals = None,
    regions: options.Regions = None,
    sweep: Sweep = None,
    seed: options.Seed = 0,
    **read_options: Any,
) -> None:
    """Compare methods on authors whose homes they were not shown."""
    evaluation = isogloss.evaluate(
        task,
        inputs,
        output=output,
        method=method,
        setting=setting,
        model=model,
        labels=labels,
        label_column=label_column,
        split=split,
        split_column=split_column,
        unit=unit,
        signals=signals,
        regions=regions,
        sweep=sweep,
        seed=seed,
        **read_options,
    )
    headline = evaluation.metrics.filter(metric="region_accuracy")
    for name, _, value, low, high in headline.iter_rows():
        say(f"{name:18}{value:6.1%} in the right region ({low:.1%} to {high:.1%})")
    say(f"See {output / 'metrics.csv'}, and the figures beside it.")

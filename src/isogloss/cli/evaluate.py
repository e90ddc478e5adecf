"""`isogloss evaluate`."""

from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.console import say, within
from isogloss.cli.groups import with_options
from isogloss.cli.read_options import Filters, Reading
from isogloss.cli.sentiment import ModelLanguages

Methods = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        help=f"{options.TASK_METHODS} bundled is the built-in classifier. Repeatable.",
    ),
]
Split = Annotated[
    str | None,
    typer.Option(
        metavar="author|time",
        help="Test on a random fifth of the authors, or the last to appear.",
        show_default="author",
    ),
]
Sweep = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=V1,V2",
        help="Refit with each value of a setting, or of seed. For locate: labels, depth, "
        "embeddings, windows or dimensions, with values or without. Repeatable.",
    ),
]
Sample = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        help="Write review.csv, with N posts of each of the model's answers for a person to "
        "check. Give the filled sheet as INPUT to score it.",
    ),
]
MinConfidence = Annotated[
    float | None, typer.Option(metavar="P", help="With --sample, draw only answers this sure.")
]

_RIGHT = {"accuracy": "{:6.1%} right ({:.1%} to {:.1%})"}
# By task, how the metrics that are printed are written, from their value and their two ends.
_HEADLINES = {
    "locate": {"region_accuracy": "{:6.1%} in the right region ({:.1%} to {:.1%})"},
    "sentiment": _RIGHT,
    "dialect": _RIGHT,
    "topics": {
        "npmi": "{:6.3f} coherence (NPMI)",
        "recommended_topics": "{:6.0f} topics suit best",
    },
}


class _Options:
    method: Methods
    setting: options.Setting
    model: options.Model
    model_languages: ModelLanguages
    preset: options.Preset
    sweep: Sweep
    label_column: options.LabelColumn
    label_map: options.LabelMap
    split: Split
    split_column: options.SplitColumn
    checkpoint: options.Checkpoint
    sample: Sample
    min_confidence: MinConfidence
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
    """Compare methods on labels that they were not shown, or have a person check a model."""
    evaluation = isogloss.evaluate(task, inputs, output=output, **given)
    if evaluation.sheet is not None:
        say(
            f"Write the true class of {evaluation.sheet.height:,} posts under label in "
            f"{within(output, 'review.csv')}. Then give that file to isogloss evaluate {task}."
        )
        return
    width = max(map(len, evaluation.metrics["method"])) + 2
    for name, metric, *values in evaluation.metrics.iter_rows():
        if metric in _HEADLINES[task]:
            say(name.ljust(width) + _HEADLINES[task][metric].format(*values))
    figures = ", and the figures beside it." * bool(evaluation.tables)
    say(f"See {within(output, 'metrics.csv')}{figures}")

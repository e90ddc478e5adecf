"""`isogloss evaluate`."""

from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.console import say
from isogloss.cli.read_options import with_read_options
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


@with_read_options
def command(
    task: options.Task,
    inputs: options.Inputs,
    output: options.OutputFolder,
    method: Methods = None,
    setting: options.Setting = None,
    model: options.Model = None,
    model_languages: ModelLanguages = None,
    preset: options.Preset = None,
    sweep: Sweep = None,
    label_column: options.LabelColumn = None,
    label_map: options.LabelMap = None,
    split: Split = None,
    split_column: options.SplitColumn = None,
    checkpoint: options.Checkpoint = None,
    sample: Sample = None,
    min_confidence: MinConfidence = None,
    labels: options.Labels = None,
    unit: options.AnyUnit = None,
    signals: options.Signals = None,
    regions: options.Regions = None,
    topics: options.TopicCount = None,
    seed: options.Seed = 0,
    **read_options: Any,
) -> None:
    """Compare methods on labels that they were not shown, or have a person check a model."""
    evaluation = isogloss.evaluate(
        task,
        inputs,
        output=output,
        method=method,
        setting=setting,
        model=model,
        model_languages=model_languages,
        preset=preset,
        sweep=sweep,
        label_column=label_column,
        label_map=label_map,
        split=split,
        split_column=split_column,
        checkpoint=checkpoint,
        sample=sample,
        min_confidence=min_confidence,
        labels=labels,
        unit=unit,
        signals=signals,
        regions=regions,
        topics=topics,
        seed=seed,
        **read_options,
    )
    if evaluation.sheet is not None:
        say(
            f"Write the true class of {evaluation.sheet.height:,} posts under label in "
            f"{output / 'review.csv'}. Then give that file to isogloss evaluate {task}."
        )
        return
    width = max(map(len, evaluation.metrics["method"])) + 2
    for name, metric, *figures in evaluation.metrics.iter_rows():
        if metric in _HEADLINES[task]:
            say(name.ljust(width) + _HEADLINES[task][metric].format(*figures))
    say(f"See {output / 'metrics.csv'}{', and the figures beside it.' * bool(evaluation.tables)}")

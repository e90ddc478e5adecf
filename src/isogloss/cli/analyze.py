"""`isogloss analyze`."""

from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.console import say_analysis
from isogloss.cli.read_options import with_read_options
from isogloss.cli.topics import Ignore, Keywords, Method

Period = Annotated[
    str,
    typer.Option(
        metavar="day|week|epiweek|month", help="Weeks are ISO weeks. Epiweeks start on Sunday."
    ),
]
PerResident = Annotated[
    bool, typer.Option("--per-resident", help="Add platform users per 100,000 residents.")
]
Shrink = Annotated[
    bool,
    typer.Option(
        "--shrink", help="Draw small cells' shares and moods towards the whole collection's."
    ),
]
Capitals = Annotated[
    bool, typer.Option("--capitals", help="Show capital cities beside their regions.")
]
Compare = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="A series to compare with: region, date and value."),
]
CorrectWith = Annotated[
    str | None,
    typer.Option(
        metavar="FILE", help="Posts that you have labelled, to correct the mood and topic shares."
    ),
]
LocationRule = Annotated[
    str,
    typer.Option(
        metavar="model|paper",
        help="With paper: a post's tag, else the profile, else a mentioned place.",
    ),
]
TopicSetting = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help="A setting of the topic method. Repeatable."),
]
TopicModel = Annotated[
    str | None, typer.Option(metavar="DIR", help="Saved topics, which keep their ids.")
]
SentimentModel = Annotated[
    str | None, typer.Option(metavar="DIR", help="A saved sentiment model, for the bundled ones.")
]


@with_read_options
def command(
    inputs: options.Inputs,
    output: options.OutputFolder,
    period: Period = "week",
    per_resident: PerResident = False,
    shrink: Shrink = False,
    capitals: Capitals = False,
    compare: Compare = None,
    correct_with: CorrectWith = None,
    location_rule: LocationRule = "model",
    labels: options.Labels = None,
    regions: options.Regions = None,
    signals: options.Signals = None,
    method: options.LocateMethod = None,
    setting: options.Setting = None,
    preset: options.Preset = None,
    model: options.Model = None,
    recogniser: options.Recogniser = "gazetteer",
    topics: options.TopicCount = None,
    topic_method: Method = None,
    topic_setting: TopicSetting = None,
    topic_model: TopicModel = None,
    topic_keywords: Keywords = None,
    ignore: Ignore = None,
    sentiment_model: SentimentModel = None,
    spark: options.Spark = None,
    seed: options.Seed = 0,
    **read_options: Any,
) -> None:
    """The main job: write a report, and estimates by region, period and topic."""
    analysis = isogloss.analyze(
        inputs,
        output=output,
        period=period,
        per_resident=per_resident,
        shrink=shrink,
        capitals=capitals,
        compare=compare,
        correct_with=correct_with,
        location_rule=location_rule,
        labels=labels,
        regions=regions,
        signals=signals,
        method=method,
        setting=setting,
        preset=preset,
        model=model,
        recogniser=recogniser,
        topics=topics,
        topic_method=topic_method,
        topic_setting=topic_setting,
        topic_model=topic_model,
        topic_keywords=topic_keywords,
        ignore=ignore,
        sentiment_model=sentiment_model,
        spark=spark,
        seed=seed,
        **read_options,
    )
    say_analysis(analysis.run, output)

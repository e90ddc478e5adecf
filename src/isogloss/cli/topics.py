"""`isogloss topics`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.console import say
from isogloss.cli.read_options import with_read_options

Method = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="cooccurrence, dynamic, lda, nmf, ctm or sntm.",
        show_default="cooccurrence",
    ),
]
LabelColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="For sntm: classes of some or all posts.")
]
Keywords = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="Your own topics, in lines such as 'vaccines: jab, vaccin*'. Add --topics to also "
        "discover topics in the other posts.",
    ),
]
Ignore = Annotated[
    list[str] | None,
    typer.Option(metavar="WORDS", help="Words to leave out of topics: flu,covid*. Repeatable."),
]
Profanity = Annotated[
    bool, typer.Option("--profanity", help="Keep swear words and slurs in topics.")
]
SaveModel = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Save the topics, with any new ones, for a later --model."),
]
Period = Annotated[str, typer.Option(metavar="day|week|month", help="The periods of periods.csv.")]


@with_read_options
def command(
    inputs: options.Inputs,
    output: options.OutputFolder,
    topics: options.TopicCount = None,
    method: Method = None,
    setting: options.Setting = None,
    preset: options.Preset = None,
    label_column: LabelColumn = None,
    keywords: Keywords = None,
    ignore: Ignore = None,
    profanity: Profanity = False,
    model: options.Model = None,
    save_model: SaveModel = None,
    period: Period = "week",
    seed: options.Seed = 0,
    **read_options: Any,
) -> None:
    """Find what a collection talks about, give each post a topic, and follow topics in time."""
    found = isogloss.topics(
        inputs,
        output=output,
        topics=topics,
        method=method,
        setting=setting,
        preset=preset,
        label_column=label_column,
        keywords=keywords,
        ignore=ignore,
        profanity=profanity,
        model=model,
        save_model=save_model,
        period=period,
        seed=seed,
        **read_options,
    )
    for topic, name in found.topics.filter(origin="new").select("topic", "name").iter_rows():
        say(f"New theme {topic}: {name}")
    placed = found.posts["topic"].count() / found.posts.height
    say(f"{found.topics.height} topics hold {placed:.0%} of the posts. See {output / 'topics.csv'}")

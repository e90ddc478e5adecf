"""`isogloss topics`."""

from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.console import say
from isogloss.cli.read_options import with_read_options


@with_read_options
def command(
    inputs: options.Inputs,
    output: options.OutputFolder,
    topics: options.TopicCount = None,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="How to find topics.")
    ] = "cooccurrence",
    seed: options.Seed = 0,
    **read_options: Any,
) -> None:
    """Discover what a collection talks about, and give each post a topic."""
    found = isogloss.topics(
        inputs, output=output, topics=topics, method=method, seed=seed, **read_options
    )
    say(f"Found {found.topics.height} topics. See {output / 'topics.csv'}")

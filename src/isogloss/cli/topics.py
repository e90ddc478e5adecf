"""`isogloss topics`."""

from typing import Annotated, Any

from typer import Option

import isogloss
from isogloss.cli import options
from isogloss.cli.console import say, within
from isogloss.cli.groups import with_options
from isogloss.cli.read_options import Filters, Reading

Method = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="cooccurrence, dynamic, lda, nmf, ctm or sntm.",
        show_default="cooccurrence",
    ),
]
Keywords = Annotated[
    str | None,
    Option(
        metavar="FILE",
        help="Your own topics, in lines such as 'vaccines: jab, vaccin*'. Add --topics to also "
        "discover topics in the other posts.",
    ),
]
Ignore = Annotated[
    list[str] | None,
    Option(metavar="WORDS", help="Words to leave out of topics: flu,covid*. Repeatable."),
]


class _Options:
    topics: options.TopicCount
    method: Method
    setting: options.Setting
    preset: options.Preset
    label_column: Annotated[
        str | None, Option(metavar="NAME", help="For sntm: classes of some or all posts.")
    ]
    keywords: Keywords
    ignore: Ignore
    profanity: Annotated[
        bool, Option("--profanity", help="Keep swear words and slurs in topics.")
    ] = False
    model: options.Model
    save_model: Annotated[
        str | None,
        Option(metavar="DIR", help="Save the topics, with any new ones, for a later --model."),
    ]
    period: Annotated[str, Option(metavar="day|week|month", help="The periods of periods.csv.")] = (
        "week"
    )
    seed: options.Seed = 0


@with_options(_Options, Reading, Filters)
def command(inputs: options.Inputs, output: options.OutputFolder, **given: Any) -> None:
    """Find what a collection talks about, give each post a topic, and follow topics in time."""
    found = isogloss.topics(inputs, output=output, **given)
    for topic, name in found.topics.filter(origin="new").select("topic", "name").iter_rows():
        say(f"New theme {topic}: {name}")
    placed = found.posts["topic"].count() / found.posts.height
    table = within(output, "topics.csv")
    say(f"{found.topics.height} topics hold {placed:.0%} of the posts. See {table}")

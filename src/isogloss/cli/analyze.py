"""`isogloss analyze`."""

from typing import Annotated, Any

from typer import Option

import isogloss
from isogloss.cli import options
from isogloss.cli.console import say_analysis
from isogloss.cli.groups import with_options
from isogloss.cli.locate import Locator
from isogloss.cli.read_options import Filters, Reading
from isogloss.cli.topics import Ignore, Keywords, Method

Period = Annotated[
    str,
    Option(metavar="day|week|epiweek|month", help="Weeks are ISO weeks. Epiweeks start on Sunday."),
]
TopicModel = Annotated[
    str | None, Option(metavar="DIR", help="Saved topics, which keep their ids.")
]
SentimentModel = Annotated[
    str | None, Option(metavar="DIR", help="A saved sentiment model, for the bundled ones.")
]


class _Estimates:
    """Estimates"""

    period: Period = "week"
    per_resident: Annotated[
        bool, Option("--per-resident", help="Add platform users per 100,000 residents.")
    ] = False
    shrink: Annotated[
        bool,
        Option(
            "--shrink", help="Draw small cells' shares and moods towards the whole collection's."
        ),
    ] = False
    capitals: Annotated[
        bool, Option("--capitals", help="Show capital cities beside their regions.")
    ] = False
    compare: Annotated[
        str | None, Option(metavar="FILE", help="A series to compare with: region, date and value.")
    ]
    correct_with: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="Posts that you have labelled, to correct the mood and topic shares.",
        ),
    ]
    location_rule: Annotated[
        str,
        Option(
            metavar="model|paper",
            help="With paper: a post's tag, else the profile, else a mentioned place.",
        ),
    ] = "model"


class _Text:
    """Topics and sentiment"""

    topics: options.TopicCount
    topic_method: Method
    topic_setting: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="A setting of the topic method. Repeatable."),
    ]
    topic_model: TopicModel
    topic_keywords: Keywords
    ignore: Ignore
    sentiment_model: SentimentModel


@with_options(_Estimates, Locator, _Text, options.Running, Reading, Filters)
def command(inputs: options.Inputs, output: options.OutputFolder, **given: Any) -> None:
    """The main job: write a report, and estimates by region, period and topic."""
    say_analysis(isogloss.analyze(inputs, output=output, **given).run, output)

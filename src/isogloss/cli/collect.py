"""`isogloss collect`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import isogloss
from isogloss.cli.console import say
from isogloss.cli.groups import with_options
from isogloss.cli.kafka_options import KafkaConfig, KafkaSetting
from isogloss.cli.options import Seed
from isogloss.cli.read_options import Filters, Reading

Sources = Annotated[
    list[str], Argument(metavar="SOURCE...", help="x, bluesky, or files to replay.")
]
Output = Annotated[
    str,
    Option("--output", "-o", metavar="DIR|TOPIC", help="A folder, or kafka://HOST:PORT/TOPIC."),
]


class _Options:
    limit: Annotated[int | None, Option(metavar="N", help="Stop after this many posts.")]
    duration: Annotated[float | None, Option(metavar="SECONDS", help="Stop after this long.")]
    rate: Annotated[float | None, Option(metavar="N", help="Replay this many posts a second.")]
    rotate_minutes: Annotated[
        float | None,
        Option(metavar="N", help="Finish a file after this long.", show_default="10"),
    ]
    rotate_posts: Annotated[
        int | None, Option(metavar="N", help="Finish a file at this size.", show_default="200000")
    ]
    seed: Seed = 0


class _Live:
    """X and Bluesky"""

    url: Annotated[
        str | None, Option(metavar="ADDRESS", help="The service's address, if not the usual one.")
    ]
    cursor: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Where to keep the point from which to resume.",
            show_default="in the output folder; for a topic, in this one",
        ),
    ]
    backfill: Annotated[
        bool,
        Option("--backfill", help="Ask X for up to 5 missed minutes. Needs Enterprise access."),
    ] = False


class _Kafka:
    """Kafka"""

    kafka_setting: KafkaSetting
    kafka_config: KafkaConfig


@with_options(_Options, _Live, _Kafka, Reading, Filters)
def command(sources: Sources, output: Output, **given: Any) -> None:
    """Collect posts from X, Bluesky or files into a Kafka topic or rotating files.

    X needs a token in X_BEARER_TOKEN. Of the filters, only --keyword applies to a service.
    """
    counts = isogloss.collect(sources, output=output, **given)
    deletions = f" and {counts['deletions']:,} deletions" if counts.get("deletions") else ""
    lost = (
        f" {counts['unreadable']:,} messages were unreadable." if counts.get("unreadable") else ""
    )
    say(f"Wrote {counts['posts']:,} posts{deletions} to {output}.{lost}")

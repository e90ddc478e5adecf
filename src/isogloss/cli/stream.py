"""`isogloss stream`."""

from typing import Annotated, Any

from typer import Argument, Option

import isogloss
from isogloss.cli import options
from isogloss.cli.analyze import Period, SentimentModel, TopicModel
from isogloss.cli.console import say, within
from isogloss.cli.groups import with_options
from isogloss.cli.kafka_options import KafkaConfig, KafkaSetting
from isogloss.cli.locate import MinConfidence
from isogloss.cli.read_options import Filters, Reading

Topic = Annotated[str, Argument(metavar="TOPIC", help="kafka://HOST:PORT/TOPIC.")]


class _Options:
    to_topic: Annotated[
        str | None, Option(metavar="NAME", help="Send the rows to this topic, not to posts/.")
    ]
    period: Period = "week"
    lateness: Annotated[
        float, Option(metavar="HOURS", help="How long after its end a period waits for posts.")
    ] = 6.0
    interval: Annotated[
        float | None,
        Option(metavar="SECONDS", help="How often to write.", show_default="10; to a topic, 1"),
    ]
    remember: Annotated[
        int, Option(metavar="POSTS", help="How many posts to keep as evidence of their authors.")
    ] = 400_000
    spark: options.Spark
    seed: options.Seed = 0


class _Ends:
    """Starting and stopping"""

    from_end: Annotated[
        bool, Option("--from-end", help="Start a new stream after the messages there are now.")
    ] = False
    stop_at_end: Annotated[
        bool, Option("--stop-at-end", help="Stop after the messages there are now.")
    ] = False
    finish: Annotated[
        bool, Option("--finish", help="Stop there too, and publish the periods that are open.")
    ] = False
    skip_lost: Annotated[
        bool, Option("--skip-lost", help="Go on past messages that retention has removed unread.")
    ] = False


class _Models:
    """Models"""

    model: Annotated[
        str | None, Option(metavar="DIR", help="A saved locator, for the built-in weights.")
    ]
    regions: options.Regions
    signals: options.Signals
    min_confidence: MinConfidence = 0.8
    level: options.Level = "city"
    sentiment_model: SentimentModel
    dialect_model: Annotated[
        str | None, Option(metavar="DIR", help="A saved dialect model, for the bundled one.")
    ]
    topic_model: TopicModel
    topic_keywords: Annotated[
        str | None,
        Option(metavar="FILE", help="Your own topics, in lines such as 'vaccines: jab, vaccin*'."),
    ]


class _Kafka:
    """Kafka"""

    kafka_setting: KafkaSetting
    kafka_config: KafkaConfig


@with_options(_Options, _Ends, _Models, _Kafka, Reading, Filters)
def command(topic: Topic, output: options.OutputFolder, **given: Any) -> None:
    """Locate and score a Kafka topic's posts as they come, and report on each period that closes.

    The same command goes on where it stopped.
    """
    counts = isogloss.stream(topic, output=output, **given)
    said = [f"Stopped, with {counts['posts']:,} posts written in all."]
    if counts["late"]:
        said.append(f"{counts['late']:,} came too late for the estimates.")
    if counts["rejected"]:
        said.append(f"{counts['rejected']:,} bad messages are in {within(output, 'dead')}.")
    if counts["unpublished"] and not given["finish"]:
        said.append(f"{counts['unpublished']:,} wait for their period to close, or for --finish.")
    if counts["has_report"]:
        said.append(f"Open {within(output, 'report/report.html')}")
    say(" ".join(said))

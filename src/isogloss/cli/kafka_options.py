"""How to log in to Kafka, for the commands that use a topic."""

from pathlib import Path
from typing import Annotated

import typer

KafkaSetting = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=VALUE",
        help="A client setting, such as security.protocol=SASL_SSL. Repeatable.",
        rich_help_panel="Kafka",
    ),
]
KafkaConfig = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="A file of client settings, one NAME=VALUE a line. Put passwords here.",
        rich_help_panel="Kafka",
    ),
]

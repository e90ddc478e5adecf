"""The `isogloss` command: its subcommands, and how faults reach the user."""

import sys
import warnings
from importlib import import_module
from typing import Annotated

import typer

from isogloss.cli.console import progress_bars, say
from isogloss.errors import IsoglossError, IsoglossWarning

COMMANDS = (
    "analyze",
    "demo",
    "convert",
    "geocode",
    "locate",
    "sentiment",
    "dialect",
    "topics",
    "train",
    "evaluate",
)

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for name in COMMANDS:
    app.command(name)(import_module(f"isogloss.cli.{name}").command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"isogloss {version('isogloss')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Where the authors of social-media posts are, what they talk about and how they feel."""


def main() -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("default", IsoglossWarning)
        warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
        try:
            with progress_bars():
                app(prog_name="isogloss")
        except (IsoglossError, OSError) as error:
            # A reader such as `head` that has seen enough is no fault.
            if "Broken pipe" in str(error):
                sys.exit(0)
            say(f"error: {error}")
            sys.exit(1)

"""The `isogloss` command: its subcommands."""

import atexit
import ctypes
import gc
import sys
import warnings
from importlib import import_module
from typing import Annotated

import typer

from isogloss.cli.console import progress_bars, say
from isogloss.cli.endings import clear_endings
from isogloss.errors import IsoglossWarning

_M_ARENA_MAX = -8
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
    "collect",
    "stream",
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


def _skip_last_collection() -> None:
    # torch's compiler would print each of its objects that was not collected.
    if "torch" not in sys.modules:
        gc.freeze()


def _share_one_heap() -> None:
    # glibc's heap for each thread would keep what the others need: a fifth of a large run's peak.
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_ARENA_MAX, 1)


def main() -> None:
    _share_one_heap()
    # The libraries make many objects that live to the end. Searching them for garbage
    # while they load, and again on leaving, would take a quarter of a small run.
    gc.set_threshold(20_000)
    atexit.register(_skip_last_collection)
    with warnings.catch_warnings():
        warnings.simplefilter("default", IsoglossWarning)
        warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
        with clear_endings(), progress_bars():
            app(prog_name="isogloss")

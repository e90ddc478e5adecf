"""Messages and progress bars, on standard error."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any

from isogloss.progress import Advance, shown_by


def say(message: str) -> None:
    print(message, file=sys.stderr)


def within(folder: str, name: str) -> str:
    """Name a file in a folder, which may be an address such as hdfs://."""
    return f"{folder.rstrip('/')}/{name}"


def say_analysis(run: dict[str, Any], folder: str) -> None:
    posts = f"{run['posts']:,} {'synthetic ' if run['synthetic'] else ''}posts"
    authors = f" by {run['authors']:,} authors" if run["counts"] == "authors" else ""
    say(f"Analysed {posts}{authors}. Open {within(folder, 'report.html')}")


def progress_bars() -> AbstractContextManager[None]:
    return _live_bars() if sys.stderr.isatty() else nullcontext()


@contextmanager
def _live_bars() -> Iterator[None]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    bars = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )

    @contextmanager
    def bar(description: str, total: float | None) -> Iterator[Advance]:
        with ExitStack() as stack:
            if not bars.tasks:
                stack.enter_context(bars)
            task = bars.add_task(description, total=total)
            stack.callback(bars.remove_task, task)
            yield lambda amount: bars.advance(task, amount)

    with shown_by(bar):
        yield

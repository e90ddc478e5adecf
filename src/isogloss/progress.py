"""Progress of long work. The library reports it; only a front end shows it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Advance = Callable[[float], None]
Display = Callable[[str, float | None], AbstractContextManager[Advance]]

_display: ContextVar[Display | None] = ContextVar("display", default=None)


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


def stage(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Open a stage of work. Call the value that it gives with each amount done."""
    display = _display.get()
    return display(description, total) if display else nullcontext(lambda _: None)


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    with stage(description, total) as advance:
        for item in items:
            yield item
            advance(1)

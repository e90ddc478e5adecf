"""How a command ends when it is told to stop, or meets a fault that the user can mend."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from isogloss.cli.console import say
from isogloss.errors import IsoglossError

_STOPS = [stop for stop in signal.Signals if stop.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def clear_endings() -> Iterator[None]:
    """End with one message and a failing status. Any stop unwinds as Ctrl-C does, to tidy up."""
    with _stops_raised() as received:
        try:
            yield
        except BaseException as error:
            status = error.code if isinstance(error, SystemExit) else 1
            if status == 128 + signal.SIGINT:  # Spark takes over that signal
                received.append(signal.SIGINT)
            # An interruption inside a compiled library may come out as any other error.
            if received and status:
                say(f"error: stopped by {received[0].name}. No unfinished result was kept.")
                sys.exit(128 + received[0])
            if not isinstance(error, IsoglossError | OSError):
                raise
            # A reader such as `head` that has seen enough is no fault.
            if isinstance(error, OSError) and "Broken pipe" in str(error):
                sys.exit(0)
            say(f"error: {error}")
            sys.exit(1)


@contextmanager
def _stops_raised() -> Iterator[list[signal.Signals]]:
    received: list[signal.Signals] = []

    def interrupt(number: int, _: object) -> None:
        received.append(signal.Signals(number))
        raise KeyboardInterrupt

    def insist(dropped: Any) -> None:
        """Python drops an exception that a callback raises, as in numba's compiler."""
        if received and dropped.exc_type is KeyboardInterrupt:
            threading.Timer(0.05, _thread.interrupt_main, received[:1]).start()
        else:
            usual_hook(dropped)

    # One that is ignored, as under nohup, stays so.
    heeded = [stop for stop in _STOPS if signal.getsignal(stop) is not signal.SIG_IGN]
    usual = {stop: signal.signal(stop, interrupt) for stop in heeded}
    usual_hook, sys.unraisablehook = sys.unraisablehook, insist
    try:
        yield received
    finally:
        sys.unraisablehook = usual_hook
        for stop, handler in usual.items():
            signal.signal(stop, handler or signal.SIG_DFL)

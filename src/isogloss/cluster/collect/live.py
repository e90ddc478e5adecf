"""Following a live service. Its cursor is saved only once the posts before it are delivered."""

import json
import os
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import accumulate, chain
from pathlib import Path

from isogloss.cluster.collect.delivery import Output, Quota
from isogloss.cluster.collect.files import Files
from isogloss.cluster.collect.receiver import Receiver
from isogloss.cluster.collect.service import Event, Service
from isogloss.errors import IsoglossError
from isogloss.progress import stage


class Cursor:
    def __init__(self, path: Path, service: str) -> None:
        self._path, self._service = path, service
        self.value: int | None = None
        try:
            if path.exists():
                saved = json.loads(path.read_bytes())[service]
                self.value = None if saved is None else int(saved)
        except (ValueError, LookupError, TypeError, OSError):
            raise IsoglossError(
                f"{path}: not a cursor of {service}. Name another file with --cursor, or remove "
                "it to start from now."
            ) from None

    def save(self, value: int | None) -> None:
        # Not `staged_file`, whose folders would come and go under a reader of the posts.
        new = self._path.with_name(f".{self._path.name}.new")
        try:
            with new.open("w") as file:
                print(json.dumps({self._service: value}), file=file, flush=True)
                os.fsync(file.fileno())
            new.replace(self._path)
        except OSError as error:
            raise IsoglossError(
                f"{self._path}: cannot be written ({error.strerror}). Name another with --cursor."
            ) from None
        self.value = value


def follow(
    service: Service,
    output: Output,
    cursor: Cursor,
    quota: Quota,
    stop: threading.Event,
    spare: Path,
) -> dict[str, int]:
    """Run until the quota is met or a signal comes. What Kafka does not take goes in `spare`."""
    cursor.save(cursor.value)  # a place that cannot be written is refused now
    receiver, deletions = Receiver(service, cursor.value, stop), 0
    quota.start()
    with (
        _stopped_by_signals(stop),
        stage(f"Collecting from {service.name}") as advance,
        closing(receiver.batches()) as batches,
    ):
        for events in batches:
            kept = _passed_on(service, events)
            counts = list(accumulate(int(event.text is not None) for event in kept))
            posts = quota.allowed(counts[-1] if counts else 0)
            quota.sent += posts
            if not quota.allowed(1):
                events = kept = kept[: counts.index(posts) + 1] if posts else []
            try:
                _send(output, kept)
            except IsoglossError as error:
                stop.set()
                _rescue(service, chain([events], batches), spare)
                raise IsoglossError(f"{error} What was received is in {spare}.") from None
            if events:
                cursor.save(events[-1].cursor)
            deletions += len(kept) - posts
            advance(posts)
            if quota.is_met:
                stop.set()
    return {"posts": quota.sent, "deletions": deletions, **receiver.counts}


def _passed_on(service: Service, events: list[Event]) -> list[Event]:
    return service.wanted([event for event in events if event.author])


def _send(output: Output, events: list[Event]) -> None:
    output.send([event.author or "" for event in events], [event.line for event in events])


def _rescue(service: Service, batches: Iterable[list[Event]], folder: Path) -> None:
    files = Files(folder, service.name)
    with files.opened(), suppress(IsoglossError):
        for events in batches:
            _send(files, _passed_on(service, events))


@contextmanager
def _stopped_by_signals(stop: threading.Event) -> Iterator[None]:
    """A signal only asks to stop, so that no post is caught between receipt and delivery."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for name in ("SIGINT", "SIGTERM", "SIGHUP"):
                number = getattr(signal, name, None)
                if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                    before = signal.signal(number, lambda *_: stop.set())
                    stack.callback(signal.signal, number, before)
        yield

"""A thread that stays connected to a service, so that a slow output does not slow the reading."""

import json
import queue
import threading
import time
from collections import Counter
from collections.abc import Generator
from dataclasses import replace
from datetime import UTC, datetime

from isogloss.cluster.collect.service import MICROSECONDS, Connection, DroppedError, Event, Service
from isogloss.errors import IsoglossError, warn

MAX_EVENT_BYTES = 900_000  # within Kafka's usual limit, and far above any real post
_WAITING_EVENTS = 100_000
_REMEMBERED_EVENTS = 50_000
_BATCH_SECONDS = 0.25
_FIRST_TRIES = 4  # an address that has never answered is more likely mistyped than down
_GAP = 60 * MICROSECONDS


class Receiver:
    def __init__(self, service: Service, cursor: int | None, stop: threading.Event) -> None:
        self._service, self._cursor, self._stop = service, cursor, stop
        self._inbox: queue.Queue[Event] = queue.Queue(_WAITING_EVENTS)
        self._connection: Connection | None = None
        self._recent: set[str] = set()
        self._older: set[str] = set()
        self._failure: Exception | None = None
        self.counts = Counter({"connections": 0, "copies": 0, "unreadable": 0})

    def batches(self) -> Generator[list[Event]]:
        """Yield what has arrived, often nothing, until `stop` is set and nothing is left."""
        thread = threading.Thread(target=self._run, daemon=True)
        thread.start()
        is_over = False
        try:
            while not is_over:
                thread.join(_BATCH_SECONDS)
                is_over = (self._stop.is_set() and not self._hang_up()) or not thread.is_alive()
                yield self._taken()
        finally:
            self._stop.set()
            while self._hang_up():
                self._taken()
                thread.join(_BATCH_SECONDS)
        if self._failure:
            raise self._failure

    def _taken(self) -> list[Event]:
        return [self._inbox.get() for _ in range(self._inbox.qsize())]

    def _hang_up(self) -> bool:
        """Return whether there was a connection, from which more may yet come."""
        if connection := self._connection:
            connection.hang_up()
        return bool(connection)

    def _run(self) -> None:
        try:
            self._stay_connected()
        except Exception as error:
            self._failure = error

    def _stay_connected(self) -> None:
        failures: Counter[int | None] = Counter()
        while not self._stop.is_set():
            before = self._cursor
            dropped = self._listen()
            if self._stop.is_set():
                return
            if self._cursor != before:
                failures.clear()
            kind = dropped.status and (429 if dropped.status == 429 else 500)
            pause = dropped.pause(failures[kind])
            failures[kind] += 1
            name = self._service.name
            if self.counts["connections"] or kind:
                warn(f"{name}, {_moment()}: {dropped}. Connecting again in {pause:g} seconds.")
            elif failures[kind] == _FIRST_TRIES:
                raise IsoglossError(
                    f"{name}: cannot be reached ({dropped}). Check the network, and any --url."
                )
            self._stop.wait(pause)

    def _listen(self) -> DroppedError:
        resumed = self._cursor
        try:
            with self._service.connect(resumed) as self._connection:
                self.counts["connections"] += 1
                for line in () if self._stop.is_set() else self._connection.lines:
                    event = self._read(line.strip())
                    if event.cursor is None:
                        continue
                    if resumed and event.cursor - resumed > _GAP:
                        warn(
                            f"{self._service.name}: sent nothing from {_moment(resumed)} to "
                            f"{_moment(event.cursor)}. Posts of that time may be missing."
                        )
                    resumed = None
                    self._cursor = max(self._cursor or 0, event.cursor)
                    self._inbox.put(replace(event, cursor=self._cursor))
        except DroppedError as error:
            return error
        finally:
            self._connection = None
        return DroppedError("the connection was closed")

    def _read(self, line: bytes) -> Event:
        try:
            if len(line) > MAX_EVENT_BYTES:
                raise ValueError
            record = json.loads(line) if line else None
            event = self._service.event(record, line.replace(b"\n", b" ").replace(b"\r", b" "))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            self.counts["unreadable"] += 1
            return Event(None)
        return Event(event.cursor) if event.author and self._is_copy(event.identity) else event

    def _is_copy(self, identity: str) -> bool:
        """A resumed stream starts a little before the point at which it broke."""
        if identity in self._recent or identity in self._older:
            self.counts["copies"] += 1
            return True
        if len(self._recent) == _REMEMBERED_EVENTS:
            self._older, self._recent = self._recent, set()
        self._recent.add(identity)
        return False


def _moment(cursor: int | None = None) -> str:
    seconds = time.time() if cursor is None else cursor / MICROSECONDS
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S} UTC"

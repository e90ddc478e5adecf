"""X's filtered stream, where X matches the keywords."""

import math
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any

from isogloss.cluster.collect.service import MICROSECONDS, Connection, Event
from isogloss.cluster.collect.x_api import URL, Api
from isogloss.cluster.collect.x_rules import Rules
from isogloss.errors import warn
from isogloss.read.limits import MAX_RECORD_BYTES

# All that the post table is made from.
FIELDS = {
    "tweet.fields": "author_id,created_at,entities,geo,lang,note_tweet,referenced_tweets",
    "expansions": "author_id,geo.place_id,referenced_tweets.id",
    "user.fields": "location,public_metrics,username",
    "place.fields": "country_code,full_name,geo,name,place_type",
}
_MOST_BACKFILL_MINUTES = 5
_DELAY_SECONDS = 10  # posts arrive a little late, and not quite in order


class X:
    name = "x"

    def __init__(self, keywords: list[str], *, url: str = URL, backfill: bool = False) -> None:
        self._api, self._backfill = Api(url), backfill
        self._rules = Rules(self._api, keywords)

    @contextmanager
    def connect(self, cursor: int | None) -> Iterator[Connection]:
        self._rules.add_missing()
        query: dict[str, Any] = dict(FIELDS)
        if self._backfill and cursor:
            minutes = math.ceil((time.time() - cursor / MICROSECONDS + _DELAY_SECONDS) / 60)
            query["backfill_minutes"] = min(max(minutes, 1), _MOST_BACKFILL_MINUTES)
        with (
            self._api.opened("", query) as response,
            # Only closing the socket itself ends a read that another thread waits in.
            socket.fromfd(response.fileno(), socket.AF_INET, socket.SOCK_STREAM) as wire,
        ):

            def hang_up() -> None:
                with suppress(OSError):
                    wire.shutdown(socket.SHUT_RDWR)

            self._rules.delete_stale()
            yield Connection(iter(lambda: response.readline(MAX_RECORD_BYTES), b""), hang_up)

    def event(self, record: Any, line: bytes) -> Event:
        if record is None:
            return Event(round(time.time() * MICROSECONDS))
        if "data" not in record:
            warn(f"x: says {self._api.explain(record)}")
            return Event(None)
        post = record["data"]
        cursor = round(datetime.fromisoformat(post["created_at"]).timestamp() * MICROSECONDS)
        if self._rules.ids.isdisjoint(str(rule["id"]) for rule in record["matching_rules"]):
            return Event(cursor)
        return Event(cursor, str(post["author_id"]), str(post["id"]), post["text"], line)

    def wanted(self, events: list[Event]) -> list[Event]:
        return events

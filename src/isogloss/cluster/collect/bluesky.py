"""Bluesky's Jetstream, which sends every post. Keywords are matched here."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import compress
from typing import Any
from urllib.parse import parse_qsl, urlencode

import polars as pl

from isogloss.cluster.collect import service
from isogloss.cluster.collect.service import MICROSECONDS, Connection, DroppedError, Event
from isogloss.errors import needing_extra
from isogloss.read.filters import post_filters
from isogloss.read.limits import MAX_RECORD_BYTES
from isogloss.read.options import Settings

URL = "wss://jetstream2.us-east.bsky.network/subscribe"
_POSTS = "app.bsky.feed.post"
# Jetstream's manual advises going back a few seconds, so that no event is missed.
_REWIND = 3 * MICROSECONDS


class Bluesky:
    name = "bluesky"

    def __init__(self, keywords: list[str], *, url: str = URL) -> None:
        with needing_extra("kafka", "collect bluesky"):
            import websockets  # noqa: F401
        self._url = service.checked_url(url, ("wss", "ws"), URL)
        self._unwanted = list(post_filters(Settings(keyword=keywords)).values())

    @contextmanager
    def connect(self, cursor: int | None) -> Iterator[Connection]:
        from websockets.exceptions import InvalidStatus, WebSocketException
        from websockets.sync.client import connect

        try:
            with connect(
                self._address(cursor),
                proxy=None if service.is_loopback(self._url) else True,
                max_size=MAX_RECORD_BYTES,
                close_timeout=1,
            ) as socket:
                lines = iter(lambda: socket.recv(service.SILENCE_SECONDS, decode=False), None)
                yield Connection(lines, socket.close)
        except InvalidStatus as error:
            status, reason = error.response.status_code, error.response.reason_phrase
            raise service.refusal(self.name, status, reason, "Check --url.") from None
        except (WebSocketException, OSError) as error:
            raise DroppedError(error) from None

    def _address(self, cursor: int | None) -> str:
        own = {"wantedCollections": _POSTS} | ({"cursor": str(cursor - _REWIND)} if cursor else {})
        given = [pair for pair in parse_qsl(self._url.query) if pair[0] not in own]
        path = self._url.path.rstrip("/") or "/subscribe"
        return self._url._replace(path=path, query=urlencode([*given, *own.items()])).geturl()

    def event(self, record: Any, line: bytes) -> Event:
        cursor, author, commit = int(record["time_us"]), str(record["did"]), record.get("commit")
        if not commit:
            is_closed = record.get("account", {}).get("active") is False
            return Event(cursor, author if is_closed else None, f"{author} {cursor}", None, line)
        if commit["collection"] != _POSTS:
            return Event(cursor)
        text = None if commit["operation"] == "delete" else commit["record"]["text"]
        # JSON may hold half of a surrogate pair, which polars refuses.
        text = text if text is None else text.encode(errors="replace").decode()
        return Event(cursor, author, f"{author} {commit['rkey']} {cursor}", text, line)

    def wanted(self, events: list[Event]) -> list[Event]:
        """A deletion has no text to match, so every one is kept."""
        if not self._unwanted:
            return events
        texts = pl.DataFrame({"text": [event.text for event in events]}, {"text": pl.String})
        kept = texts.select(~self._unwanted[0].fill_null(False)).to_series()
        return list(compress(events, kept))

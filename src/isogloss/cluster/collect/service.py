"""What a live service provides, and how its connection may fail."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any, NamedTuple, Protocol
from urllib.parse import SplitResult, urlsplit

from isogloss.errors import IsoglossError

# X sends a keep-alive every 20 seconds, and Jetstream is never quiet.
SILENCE_SECONDS = 30.0
MICROSECONDS = 1_000_000


@dataclass(frozen=True)
class Event:
    cursor: int | None  # microseconds since 1970
    author: str | None = None  # None for what is not passed on, such as a keep-alive
    identity: str = ""  # the same in every copy
    text: str | None = None  # None for a deletion
    line: bytes = b""


class Connection(NamedTuple):
    lines: Iterator[bytes]
    hang_up: Callable[[], None]  # from any thread; `lines` ends after what has already arrived


class Service(Protocol):
    name: str

    def connect(self, cursor: int | None) -> AbstractContextManager[Connection]: ...

    def event(self, record: Any, line: bytes) -> Event:
        """`record` is the line's JSON, or None for a blank line."""

    def wanted(self, events: list[Event]) -> list[Event]: ...


class DroppedError(Exception):
    """A failure that may pass. `status` is HTTP's, or None for a fault of the network."""

    def __init__(self, cause: object, status: int | None = None) -> None:
        super().__init__(str(cause) or type(cause).__name__)
        self.status = status

    def pause(self, earlier: int) -> float:
        """Seconds to wait after so many `earlier` failures in a row, as X's manual sets them."""
        if self.status is None:
            return min(0.25 * earlier, 16)
        first, most = (60, 960) if self.status == 429 else (5, 320)
        return float(min(first << earlier, most))


def refusal(service: str, status: int, detail: str, advice: str) -> Exception:
    cause = f"HTTP {status}: {detail}" if detail else f"HTTP {status}"
    if status >= 500 or status in (408, 429):
        return DroppedError(cause, status)
    return IsoglossError(f"{service}: refused the request ({cause}). {advice}")


def checked_url(url: str, schemes: tuple[str, ...], example: str) -> SplitResult:
    try:
        parts = urlsplit(url.strip())
        if parts.scheme in schemes and parts.hostname and parts.port != 0 and "@" not in url:
            return parts
    except ValueError:
        pass
    raise IsoglossError(f"--url: not this service's kind of address. Give one like {example}.")


def is_loopback(url: SplitResult) -> bool:
    try:
        return url.hostname == "localhost" or ip_address(url.hostname or "").is_loopback
    except ValueError:
        return False

"""The output folder's operations, in any store that Spark is set up for."""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count

from py4j.protocol import Py4JError
from pyspark.sql import SparkSession

from isogloss.cluster.store import Store
from isogloss.cluster.stream.shelf import in_use, visible
from isogloss.errors import IsoglossError

_CLAIMS = "state/claims"
_BEAT_SECONDS, _SILENT_SECONDS = 2, 10


class HadoopShelf:
    """Such stores have no lock that dies with its process. A run keeps renaming a claim, and one
    that stops changing is taken over. Its owner, if alive, finds that out before it commits."""

    def __init__(self, session: SparkSession, folder: str) -> None:
        self._store, self._folder = Store(session), folder.rstrip("/")
        self._owner = uuid.uuid4().hex

    def __str__(self) -> str:
        return self._folder

    @contextmanager
    def held(self) -> Iterator[None]:
        earlier, deadline = self.names(_CLAIMS), time.monotonic() + _SILENT_SECONDS
        while earlier and time.monotonic() < deadline:
            time.sleep(0.25)
            if set(self.names(_CLAIMS)) - set(earlier):
                raise in_use(self)
        for name in earlier:
            self.remove(f"{_CLAIMS}/{name}")
        self.write(f"{_CLAIMS}/{self._owner}-0", b"")
        stop = threading.Event()
        beating = threading.Thread(target=self._beat, args=[stop], daemon=True)
        beating.start()
        try:
            self.check_held()
            yield
        finally:
            stop.set()
            beating.join()
            with suppress(Py4JError, OSError):
                for name in self._own_claims():
                    self.remove(f"{_CLAIMS}/{name}")

    def check_held(self) -> None:
        if {name.partition("-")[0] for name in self.names(_CLAIMS)} != {self._owner}:
            raise in_use(self)

    def _own_claims(self) -> list[str]:
        return [name for name in self.names(_CLAIMS) if name.startswith(self._owner)]

    def _beat(self, stop: threading.Event) -> None:
        for beat in count(1):
            if stop.wait(_BEAT_SECONDS):
                return
            with suppress(Py4JError, OSError, IsoglossError):
                for name in self._own_claims():
                    self.move(f"{_CLAIMS}/{name}", f"{_CLAIMS}/{self._owner}-{beat}")

    def names(self, folder: str) -> list[str]:
        address = f"{self}/{folder}"
        return visible(self._store.names(address)) if self._store.is_folder(address) else []

    def is_folder(self, name: str) -> bool:
        return self._store.is_folder(f"{self}/{name}")

    def read(self, name: str) -> bytes:
        return self._store.head(f"{self}/{name}", 2**31 - 1)

    def write(self, name: str, content: bytes) -> None:
        self._store.write(f"{self}/{name}", content)

    def move(self, source: str, target: str) -> None:
        self._store.replace(f"{self}/{source}", f"{self}/{target}")

    def remove(self, name: str) -> None:
        self._store.delete(f"{self}/{name}")

"""Where fits run, if not in this process. This file imports no torch, so any command may."""

from collections.abc import Generator, Iterable
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Protocol

from numpy.typing import NDArray

if TYPE_CHECKING:
    from isogloss.nn.checkpoint import Run
    from isogloss.nn.trainer import Trainer


class Executors(Protocol):
    def steps(self, trainer: "Trainer", run: "Run") -> Generator[float]:
        """As `Trainer.steps`, with many steps to each yield."""

    def word2vec(
        self,
        texts: Iterable[list[str]],
        spellings: list[str],
        *,
        dimensions: int,
        window: int,
        epochs: int,
        seed: int,
    ) -> NDArray[Any]:
        """Return a skip-gram vector for each spelling."""

    def classify(
        self, lessons: NDArray[Any], classes: NDArray[Any], tests: NDArray[Any], seed: int
    ) -> dict[str, NDArray[Any]]:
        """Return the class of each test row, by the name of the classifier."""


EXECUTORS: ContextVar[Executors | None] = ContextVar("executors", default=None)

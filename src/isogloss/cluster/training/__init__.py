"""Fitting on Spark's executors: networks through TorchDistributor, and MLlib's models."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from isogloss.nn.executors import EXECUTORS

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from isogloss.nn.checkpoint import Run
    from isogloss.nn.trainer import Trainer


@contextmanager
def training_on(session: "SparkSession") -> Iterator[None]:
    """Inside the block, every fit that can be shared runs on the session's executors."""
    token = EXECUTORS.set(_SparkExecutors(session))
    try:
        yield
    finally:
        EXECUTORS.reset(token)


class _SparkExecutors:
    """Each method imports what it needs, since most runs need neither torch nor MLlib."""

    def __init__(self, session: "SparkSession") -> None:
        self._session = session

    def steps(self, trainer: "Trainer", run: "Run") -> Generator[float]:
        from isogloss.cluster.training.networks import legs

        return legs(self._session, trainer, run)

    def word2vec(self, *corpus: Any, **how: Any) -> NDArray[Any]:
        from isogloss.cluster.training.mllib import word2vec

        return word2vec(self._session, *corpus, **how)

    def classify(self, *rows: Any, **how: Any) -> dict[str, NDArray[Any]]:
        from isogloss.cluster.training.mllib import classify

        return classify(self._session, *rows, **how)

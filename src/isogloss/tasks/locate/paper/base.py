"""What the paper's methods share: from probabilities of cells to beliefs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.errors import IsoglossError
from isogloss.model_folder import ModelFolder
from isogloss.progress import track
from isogloss.stats.temperature import brier_temperature
from isogloss.tasks.locate.accuracy import MIN_CHECKED
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.locator import SIGNALS, Beliefs, Support
from isogloss.tasks.locate.paper.graph import neighbours, no_neighbours
from isogloss.tasks.locate.paper.nodes import Nodes
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.text.ngrams import Ngrams

T = TypeVar("T")

WORDS = Ngrams(bits=22, pairs=False)
BLOCK_ROWS = 2000
_ANYWHERE = 0.01
_ENOUGH_ROWS = 50


@dataclass(kw_only=True, eq=False)
class PaperLocator(ABC):
    name: ClassVar[str]
    uses: ClassVar[tuple[str, ...]]  # its signals
    needs: ClassVar[tuple[str, ...]] = ()  # those that it cannot do without

    signals: Collection[str] = SIGNALS
    seed: int = 0
    shareable: bool = False

    def __post_init__(self) -> None:
        self.views = [signal for signal in self.uses if signal in self.signals]
        if not self.views or not set(self.needs) <= set(self.views):
            wanted = " and ".join(self.needs) or " or ".join(self.uses)
            raise IsoglossError(
                f"--signals {','.join(self.signals)}: {self.name} needs {wanted}. Add to the "
                "signals, or choose another method."
            )
        if self.shareable and type(self).to_folder is PaperLocator.to_folder:
            raise self._cannot_be_saved()
        self.trained, self.temperature = False, 1.0
        self.checked: Rows = np.empty(0, np.int64)
        self.problem: Problem
        self.informs: dict[str, NDArray[np.bool_]]  # for each signal, (nodes,)

    def _check_range(self, setting: str, lowest: float, below: float = np.inf) -> None:
        value = getattr(self, setting)
        if not lowest <= value < below:
            limit = f", and less than {below}" if below < np.inf else ""
            raise IsoglossError(
                f"--setting {setting}={value}: out of range. Give {lowest} or more{limit}."
            )

    def _neighbours(self, nodes: Nodes) -> csr_array:
        return no_neighbours(len(nodes))

    def _informed(self) -> NDArray[np.bool_]:
        return np.asarray(np.any(list(self.informs.values()), axis=0))

    def _calibrate(self, nodes: Nodes, class_cells: csr_array) -> None:
        """Choose the temperature at which held-out people's regions are best foretold."""
        held = nodes.held_out[self._informed()[nodes.held_out]]
        # People with no posts get no answers, so they count only where too few others do.
        rows = held[held < nodes.rows]
        held = (rows if len(rows) >= _ENOUGH_ROWS else held)[: 5 * BLOCK_ROWS]
        if len(held) >= MIN_CHECKED:
            regions = self.problem.cells.region_shares
            regions = regions[:, np.unique((nodes.homes @ regions).indices)]
            answers, truth = (
                (part @ regions).toarray() for part in (class_cells, nodes.homes[held])
            )
            self.temperature = brier_temperature(self._scores(held), answers, truth)

    def _anywhere(self, by_cell: Floats) -> Floats:
        """Keep a little probability for the cells that no class covers."""
        return np.asarray((1 - _ANYWHERE) * by_cell + _ANYWHERE * self.problem.cells.prior)

    @abstractmethod
    def _scores(self, nodes: Rows) -> Floats:
        """Return log-probabilities but for a constant, shape (nodes, classes)."""

    @abstractmethod
    def _chances(self, rows: Rows) -> Floats:
        """Return shape (rows, cells)."""

    def _telling_words(self, rows: Rows, cells: NDArray[np.int64]) -> NDArray[np.int32] | None:
        return None

    def ngrams(self, unit: str) -> Ngrams:
        return WORDS

    def apply(
        self, rows: Rows, summarise: Callable[[Beliefs], T], *, blind: bool = False
    ) -> list[T]:
        blocks = [rows[start : start + BLOCK_ROWS] for start in range(0, len(rows), BLOCK_ROWS)]
        return [summarise(self._believe(b, blind)) for b in track(blocks, "Locating", len(blocks))]

    def _believe(self, rows: Rows, blind: bool) -> Beliefs:
        problem, prior = self.problem, self.problem.cells.prior
        informs = {signal: known[rows] for signal, known in self.informs.items()}
        own = self._chances(rows)
        own[~np.any(list(informs.values()), axis=0)] = prior
        chances, named = own.copy(), np.zeros_like(own)
        if "profile" in self.signals and not blind:
            # These methods read no profiles, but an author who is labelled by one keeps the label.
            labelled = ~problem.has_second_opinion(rows)
            named[labelled] = problem.named[rows[labelled]].toarray()
            chances = named + own * np.maximum(1 - named.sum(axis=1, keepdims=True), 0)

        def explain(cells: NDArray[np.int64]) -> dict[str, Support]:
            each = np.arange(len(rows))
            # A network weighs its signals together, so each that had a say gets the whole lift.
            lift = np.log(own[each, cells] / prior[cells] + 1e-6)
            words = self._telling_words(rows, cells)
            return {"profile": Support(np.log1p(named[each, cells] / prior[cells]))} | {
                signal: Support(lift * known, words if signal == "text" else None)
                for signal, known in informs.items()
            }

        informed = np.any([*informs.values(), named.any(axis=1)], axis=0)
        return Beliefs(rows, chances, informed, explain)

    def to_folder(self) -> ModelFolder:
        raise self._cannot_be_saved()

    @classmethod
    def from_folder(cls, saved: ModelFolder, *, signals: Collection[str], seed: int) -> Self:
        raise cls._cannot_be_saved()

    def _check_shareable(self) -> None:
        if not self.shareable:
            raise IsoglossError(
                f"{self.name} was fitted with rare words, which may identify their authors. Fit it "
                "with shareable=True to save it."
            )

    @classmethod
    def _cannot_be_saved(cls) -> IsoglossError:
        return IsoglossError(
            f"--method {cls.name}: learns something about each author, and a saved model may "
            "identify nobody. Run it with locate, or train fused, gcn or mlp."
        )


@dataclass(kw_only=True, eq=False)
class GraphLocator(PaperLocator):
    max_audience: int = 5  # an outside handle that more authors mention links none of them

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_range("max_audience", 0)

    def _neighbours(self, nodes: Nodes) -> csr_array:
        if "graph" not in self.views:
            return super()._neighbours(nodes)
        return neighbours(nodes, self.max_audience)

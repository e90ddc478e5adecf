"""Networks that hold nothing about any one author, and so may be saved."""

from abc import abstractmethod
from collections.abc import Collection
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from torch import nn

from isogloss.errors import IsoglossError
from isogloss.model_folder import ModelFolder
from isogloss.nn.device import best_device, seeded, to_array, to_tensor
from isogloss.privacy import MIN_AUTHORS
from isogloss.stats.sparse import from_entries, row_shares
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.paper.neural import NeuralLocator
from isogloss.tasks.locate.paper.nodes import Nodes
from isogloss.tasks.locate.paper.tfidf import Tfidf
from isogloss.tasks.locate.problem import Problem

_WEIGHTS = "network."
_NOT_SAVED = ("signals", "seed", "shareable", "checkpoint")


@dataclass(kw_only=True, eq=False)
class SavableLocator(NeuralLocator):
    def __post_init__(self) -> None:
        super().__post_init__()
        self._stored_cells: Floats | None = None  # (classes, stored cells), once restored

    @abstractmethod
    def _build(self, classes: int) -> nn.Module:
        """Return an untrained network."""

    def fit(self, problem: Problem) -> Self:
        if self._stored_cells is None:
            return super().fit(problem)
        # No row is `checked`: nothing says which of these authors the model was trained on.
        self._attach(Nodes(problem, self.seed))
        self.class_cells = row_shares(
            csr_array(self._stored_cells) @ row_shares(problem.remembered)
        )
        return self

    def _kept_cells(self, class_cells: csr_array) -> csr_array:
        """Move the share of each cell that may not be named to the nearest that may."""
        if not self.shareable:
            return class_cells
        cells, named = self.problem.cells, self.problem.stored_cells
        if not len(named):
            raise IsoglossError(
                f"--method {self.name}: no place has {MIN_AUTHORS} labelled authors, so a "
                "saved model could name none. Give more labels."
            )
        nearest = named[cells.distances[:, named].argmin(axis=1)]
        return class_cells @ from_entries(np.arange(len(cells)), nearest, 1, (len(cells),) * 2)

    def to_folder(self) -> ModelFolder:
        self._check_shareable()
        arrays = {_WEIGHTS + n: to_array(w) for n, w in self.network.state_dict().items()}
        arrays |= {
            "columns": self.tfidf.columns,
            "rarity": self.tfidf.rarity,
            "class_cells": self.class_cells[:, self.problem.stored_cells].toarray(),
        }
        chosen = {name: value for name, value in asdict(self).items() if name not in _NOT_SAVED}
        settings = {"network": chosen, "views": self.views, "temperature": self.temperature}
        return ModelFolder("locate", self.name, settings, arrays)

    @classmethod
    def from_folder(cls, saved: ModelFolder, *, signals: Collection[str], seed: int) -> Self:
        arrays, settings = saved.arrays, saved.settings
        untaught = set(cls.uses) - set(settings["views"])
        signals = [signal for signal in signals if signal not in untaught]
        locator = cls(signals=signals, seed=seed, **settings["network"])
        locator.tfidf = Tfidf(arrays["columns"], arrays["rarity"])
        locator.temperature = float(settings["temperature"])
        locator._stored_cells = arrays["class_cells"]
        with seeded(seed):
            network = locator._build(len(arrays["class_cells"])).to(best_device()).eval()
        network.load_state_dict({n: to_tensor(arrays[_WEIGHTS + n]) for n in network.state_dict()})
        locator.network = network
        return locator

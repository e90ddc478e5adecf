"""The settings that the paper's networks share."""

from dataclasses import dataclass

from isogloss.errors import check_choice
from isogloss.nn.training import Schedule
from isogloss.tasks.locate.paper.base import PaperLocator
from isogloss.tasks.locate.paper.partitions import PARTITIONS


@dataclass(kw_only=True, eq=False)
class NeuralSettings(PaperLocator):
    width: int = 300
    dropout: float = 0.5
    learning_rate: float = 0.002
    epochs: int = 1000
    patience: int = 10
    cells: str = "kd"
    bucket: int = 0  # labelled people in a class; 0 chooses by their number
    min_authors: int = 0  # of a word; 0 chooses by their number
    mixed_precision: bool = True
    checkpoint: str = ""  # a folder

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("--setting cells", self.cells, PARTITIONS)
        for setting in ("width", "epochs", "patience"):
            self._check_range(setting, 1)
        for setting in ("bucket", "min_authors"):
            self._check_range(setting, 0)
        self._check_range("dropout", 0, 1)
        self._check_range("learning_rate", 1e-9, 1)

    def _schedule(self, **own: float) -> Schedule:
        return Schedule(
            self.learning_rate,
            self.epochs,
            patience=self.patience,
            mixed_precision=self.mixed_precision,
            **own,  # type: ignore[arg-type]
        )

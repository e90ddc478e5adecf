"""The result of comparing methods, for any task."""

import warnings
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from isogloss.errors import check_choice
from isogloss.output import StrPath, staged_folder, write_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Each names a table, and the file in `figures` that draws it.
FIGURES = ("calibration", "coverage", "confusion", "top_terms", "tsne", "label_share", "depth")
FILES = ("metrics.csv", *(f"{name}.{kind}" for name in FIGURES for kind in ("csv", "svg")))


@dataclass(frozen=True)
class Evaluation:
    metrics: pl.DataFrame  # `method`, `metric`, `value`, `low`, `high`
    tables: dict[str, pl.DataFrame]  # the numbers behind each figure

    def figure(self, name: str) -> "Figure":
        check_choice("figure", name, self.tables)
        return import_module(f"isogloss.compare.figures.{name}").draw(self.tables[name])  # type: ignore[no-any-return]

    def save(self, folder: StrPath) -> None:
        """Write metrics.csv, and each figure with its table."""
        with staged_folder(folder) as scratch:
            self.write(scratch)

    def write(self, folder: Path) -> None:
        from matplotlib import rc_context

        write_table(self.metrics, folder / "metrics.csv")
        for name, table in self.tables.items():
            write_table(table, folder / f"{name}.csv")
            # Text stays text, so the viewer's fonts draw the scripts that matplotlib's lack.
            same_every_time = {"svg.fonttype": "none", "svg.hashsalt": name}
            with rc_context(same_every_time), warnings.catch_warnings():  # type: ignore[arg-type]
                warnings.filterwarnings("ignore", "Glyph .* missing from|.* does not support")
                self.figure(name).savefig(folder / f"{name}.svg", metadata={"Date": None})

    def __repr__(self) -> str:
        methods = ", ".join(self.metrics["method"].unique(maintain_order=True))
        return f"<Evaluation of {methods}: .metrics, .tables, .figure(name), .save(folder)>"

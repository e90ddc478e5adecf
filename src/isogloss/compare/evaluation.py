"""The result of comparing methods, for any task."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from isogloss.compare.sheet import check_no_sheet, write_sheet
from isogloss.errors import check_choice
from isogloss.output import StrPath, local_path, staged_folder, write_table
from isogloss.read.files.paths import check_spared

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Each names a table, and the file in `figures` that draws it.
FIGURES = (
    "calibration",
    "coverage",
    "confusion",
    "top_terms",
    "tsne",
    "label_share",
    "depth",
    "embeddings",
    "sweep",
    "topic_sweep",
    "topic_words",
)
METRICS = "metrics.csv"
FILES = (METRICS, *(f"{name}.{kind}" for name in FIGURES for kind in ("csv", "svg")))
SAVED = "model"  # what --model is called in the tables


@dataclass(frozen=True)
class Evaluation:
    metrics: pl.DataFrame  # `method`, `metric`, `value`, `low`, `high`
    tables: dict[str, pl.DataFrame]  # the numbers behind each figure
    sheet: pl.DataFrame | None = None  # posts drawn for a person to review
    _inputs: tuple[Path, ...] = ()  # which `save` must spare

    def figure(self, name: str) -> "Figure":
        check_choice("figure", name, self.tables)
        return import_module(f"isogloss.compare.figures.{name}").draw(self.tables[name])  # type: ignore[no-any-return]

    def save(self, folder: StrPath) -> None:
        """Write metrics.csv, and each figure with its table."""
        with staged_results(folder, self._inputs, sheet=self.sheet is not None) as scratch:
            self.write(scratch)

    def write(self, folder: Path) -> None:
        from matplotlib import rc_context

        write_table(self.metrics, folder / METRICS)
        if self.sheet is not None:
            write_sheet(self.sheet, folder)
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


@contextmanager
def staged_results(folder: StrPath, inputs: Sequence[Path], *, sheet: bool) -> Iterator[Path]:
    """Stage an evaluation's files, to replace all those of an earlier one."""
    place = local_path(folder)
    check_spared(inputs, (place / name for name in FILES))
    if sheet:
        check_no_sheet(folder)
    with staged_folder(folder, replaced_files(lambda name: (place / name).exists())) as scratch:
        yield scratch


def replaced_files(exists: Callable[[str], bool]) -> list[str]:
    """A table with no figure beside it, or either with no metrics, may be the user's own."""
    pairs = [(f"{name}.csv", f"{name}.svg") for name in FIGURES if exists(METRICS)]
    return [METRICS, *(name for pair in pairs if all(map(exists, pair)) for name in pair)]


class Tables:
    """Gathers each method's part of each table."""

    def __init__(self) -> None:
        self.parts: defaultdict[str, list[pl.DataFrame]] = defaultdict(list)

    def add(self, method: str, **tables: pl.DataFrame | None) -> None:
        for name, table in tables.items():
            if table is not None and table.height:
                self.parts[name].append(table.select(pl.lit(method).alias("method"), pl.all()))

    def evaluation(self) -> Evaluation:
        tables = {
            name: pl.concat(part).with_columns(pl.col(pl.Float64).round(4))
            for name, part in self.parts.items()
            if part
        }
        return Evaluation(tables.pop("metrics"), tables)

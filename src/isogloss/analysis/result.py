"""What `analyze` returns, and its files."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from isogloss.estimate.results import Results
from isogloss.estimate.rows import ALL
from isogloss.output import StrPath, staged_folder, write_table
from isogloss.places.atlas import Atlas
from isogloss.read.files.paths import check_spared
from isogloss.report import notebook_frame, regions_geojson

FILES = ("estimates.csv", "topics.csv", "report.html", "run.json")


@dataclass(frozen=True)
class Analysis:
    """It holds aggregates only."""

    tables: Results  # also alerts, dialects, capitals, correlations and the words
    report: str  # the whole HTML page
    _atlas: Atlas
    _inputs: tuple[Path, ...] = ()

    @property
    def estimates(self) -> pl.DataFrame:
        return self.tables.estimates

    @property
    def topics(self) -> pl.DataFrame:
        return self.tables.topics

    @property
    def run(self) -> dict[str, Any]:
        return self.tables.run

    def geojson(self, period: str = ALL, topic: str | int = ALL) -> dict[str, Any]:
        """Return the regions' outlines, with their figures for one period and topic."""
        return regions_geojson(self.tables, self._atlas, period, str(topic))

    def save(self, folder: StrPath) -> None:
        """Write the four result files. Earlier ones are replaced only once all are whole."""
        check_spared(self._inputs, (Path(folder, name) for name in FILES))
        with staged_folder(folder, FILES) as scratch:
            self.write(scratch)

    def write(self, folder: Path) -> None:
        estimates, topics, report, run = (folder / name for name in FILES)
        write_table(self.estimates, estimates)
        write_table(self.topics, topics)
        report.write_text(self.report, encoding="utf-8")
        run.write_text(json.dumps(self.run, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")

    def __repr__(self) -> str:
        counts = f"{self.run['posts']:,} posts, {self.run['authors']:,} authors"
        parts = ".estimates, .topics, .tables, .run, .report, .geojson(), .save(folder)"
        return f"<Analysis of {counts}: {parts}>"

    def _repr_html_(self) -> str:
        return notebook_frame(self.report)

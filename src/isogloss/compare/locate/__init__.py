"""Compare methods of locating on the user's own labelled authors."""

from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from isogloss.compare.evaluation import Evaluation
from isogloss.compare.locate import curves, sweeps
from isogloss.compare.locate.entrants import Entrants, listed
from isogloss.compare.locate.metrics import BASELINE, commonest_region, metrics
from isogloss.compare.locate.projection import projected
from isogloss.compare.locate.terms import Terms
from isogloss.compare.locate.trial import Trial
from isogloss.compare.splits import Split
from isogloss.errors import check_choice
from isogloss.methods import Settings
from isogloss.output import StrPath
from isogloss.places.atlas import load_atlas
from isogloss.posts import Posts
from isogloss.progress import track
from isogloss.read import Source
from isogloss.tasks.locate.evidence import UNITS
from isogloss.tasks.locate.labels import read_labels


class LocateComparison:
    """The user's choices, checked before any long work."""

    def __init__(
        self,
        *,
        method: str | Sequence[str] | None,
        setting: Settings,
        model: StrPath | None,
        labels: Source | None,
        unit: str,
        signals: str | Sequence[str] | None,
        regions: StrPath | None,
        sweep: str | Sequence[str] | None,
        seed: int,
    ) -> None:
        check_choice("--unit", unit, UNITS)
        atlas = load_atlas(regions)
        self.unit, self.sweeps = unit, sweeps.checked_sweeps(listed(sweep))
        self.entrants = Entrants(atlas, method, setting, model, signals=signals, seed=seed)
        self.entrants.check(also=["gcn"] if "depth" in self.sweeps else [])
        self.labels = None if labels is None else read_labels(labels, atlas)

    def run(self, posts: Posts, split: Split, label_column: str | None) -> Evaluation:
        entrants = self.entrants
        first = entrants.make(entrants.names[0])
        trial = Trial(posts, first, split, self.unit, self.labels, label_column)
        terms = Terms(trial.posts)
        parts: defaultdict[str, list[pl.DataFrame]] = defaultdict(list)

        def add(method: str, **tables: pl.DataFrame | None) -> None:
            for name, table in tables.items():
                if table is not None and table.height:
                    parts[name].append(table.select(pl.lit(method).alias("method"), pl.all()))

        for name in track(entrants.names, "Comparing methods", len(entrants.names)):
            located = trial.fit(entrants.make(name))
            marked = trial.mark(located.infer(trial.rows))
            add(
                name,
                metrics=metrics(marked, trial.seed),
                calibration=curves.calibration(marked),
                coverage=curves.coverage(marked),
                confusion=curves.confusion(marked),
                top_terms=terms.top(located),
                tsne=projected(located.locator, trial),
            )
        guessed = trial.mark(commonest_region(trial.taught, trial.rows))
        add(BASELINE, metrics=metrics(guessed, trial.seed, ranked=False))
        if shares := self.sweeps.get("labels"):
            parts["label_share"] += sweeps.label_shares(
                trial, entrants.make, entrants.methods, shares
            )
        if depths := self.sweeps.get("depth"):
            parts["depth"] += sweeps.depths(trial, entrants.make, depths)
        tables = {
            name: pl.concat(part).with_columns(pl.col(pl.Float64).round(4))
            for name, part in parts.items()
            if part
        }
        return Evaluation(tables.pop("metrics"), tables)

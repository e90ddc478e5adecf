"""Compare methods of locating on the user's own labelled authors."""

from collections.abc import Sequence

from isogloss.compare import curves
from isogloss.compare.evaluation import Evaluation, Tables
from isogloss.compare.locate import sweeps
from isogloss.compare.locate.entrants import Entrants
from isogloss.compare.locate.metrics import (
    BASELINE,
    commonest_region,
    confusion,
    metrics,
    own_figures,
)
from isogloss.compare.locate.projection import projected
from isogloss.compare.locate.terms import Terms
from isogloss.compare.locate.trial import Trial
from isogloss.compare.splits import Split
from isogloss.errors import check_choice
from isogloss.methods import Settings, listed, load_method
from isogloss.output import StrPath
from isogloss.places.atlas import load_atlas
from isogloss.posts import Posts
from isogloss.progress import track
from isogloss.read import Source
from isogloss.tasks.locate.evidence import UNITS
from isogloss.tasks.locate.labels import read_labels

_LAZY = {"embeddings": "isogloss.compare.locate.embeddings:EmbeddingSweep"}


class LocateComparison:
    """The user's choices, checked before any long work."""

    def __init__(
        self,
        *,
        method: str | Sequence[str] | None,
        setting: Settings,
        preset: str | None,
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
        self.embeddings = None
        if self.sweeps.keys() & sweeps.OF_EMBEDDINGS:
            self.embeddings = load_method("embeddings", _LAZY, "--sweep")(self.sweeps, preset)
        self.entrants = Entrants(atlas, method, setting, model, preset, signals=signals, seed=seed)
        also = ["gcn"] if "depth" in self.sweeps else []
        self.entrants.check(also, refitted="labels" in self.sweeps)
        self.labels = None if labels is None else read_labels(labels, atlas)

    def run(self, posts: Posts, split: Split, label_column: str | None) -> Evaluation:
        entrants = self.entrants
        first = entrants.make(entrants.names[0])
        trial = Trial(posts, first, split, self.unit, self.labels, label_column)
        terms = Terms(trial.posts)
        tables = Tables()
        for name in track(entrants.names, "Comparing methods", len(entrants.names)):
            located = trial.fit(entrants.make(name))
            marked = trial.mark(located.infer(trial.rows))
            answers = marked.select("author", "right", confidence="p_region")
            tables.add(
                name,
                metrics=metrics(marked, trial.seed),
                calibration=curves.calibration(answers),
                coverage=curves.coverage(answers),
                confusion=confusion(marked),
                top_terms=terms.top(located),
                tsne=projected(located.locator, trial),
            )
            tables.add(name, metrics=own_figures(located.locator))
        guessed = trial.mark(commonest_region(trial.taught, trial.rows))
        tables.add(BASELINE, metrics=metrics(guessed, trial.seed, ranked=False))
        if shares := self.sweeps.get("labels"):
            tables.parts["label_share"] += sweeps.label_shares(
                trial, entrants.make, entrants.methods, shares
            )
        if depths := self.sweeps.get("depth"):
            tables.parts["depth"] += sweeps.depths(trial, entrants.make, depths)
        if self.embeddings:
            tables.parts["embeddings"] += self.embeddings.run(trial)
        return tables.evaluation()

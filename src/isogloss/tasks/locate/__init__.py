"""Where authors are: evidence is collected, a method is fitted to the labelled, and it answers."""

from collections.abc import Sequence
from copy import copy
from typing import Any

from isogloss.errors import IsoglossError, check_choice
from isogloss.methods import Settings, checked_settings, default_settings
from isogloss.model_folder import ModelFolder
from isogloss.output import StrPath
from isogloss.places.atlas import Atlas
from isogloss.posts import Posts
from isogloss.read import Source
from isogloss.stats.splits import check_seed
from isogloss.stats.totals import Whole
from isogloss.tasks.locate.evidence import RECOGNISERS, Evidence, collect_evidence
from isogloss.tasks.locate.fused import MIN_LABELS
from isogloss.tasks.locate.labels import read_labels
from isogloss.tasks.locate.located import Located
from isogloss.tasks.locate.locator import SIGNALS, Locator
from isogloss.tasks.locate.methods import method_class
from isogloss.tasks.locate.problem import Problem
from isogloss.tasks.locate.saving import check_savable, remembered_places

UNTRAINED = (
    f"Fewer than {MIN_LABELS} authors have a geotag, a clear profile location or a label, so the "
    "locator was not trained and its accuracy is not known. Built-in weights were used."
)


class Locating:
    """The user's choices, checked before any long work."""

    def __init__(
        self,
        atlas: Atlas,
        *,
        method: str | None = None,
        setting: Settings = None,
        preset: str | None = None,
        model: StrPath | None = None,
        signals: str | Sequence[str] | None = None,
        labels: Source | None = None,
        recogniser: str = "gazetteer",
        shareable: bool = False,
        seed: int = 0,
    ) -> None:
        check_seed(seed)
        self.atlas, self.seed, self.signals = atlas, int(seed), _checked_signals(signals)
        check_choice("--recogniser", recogniser, RECOGNISERS)
        self.recogniser = recogniser
        self.saved = None if model is None else ModelFolder.load(model, "locate")
        if self.saved and (setting or preset or method not in (None, self.saved.method)):
            raise IsoglossError(f"{model}: a model fixes its method and settings. Leave them out.")
        self.method = self.saved.method if self.saved else method or "fused"
        kind = method_class(self.method)
        self._places = None
        if self.saved:
            with self.saved.restoring():
                self.locator = kind.from_folder(self.saved, signals=self.signals, seed=seed)
                self._places = remembered_places(self.saved, atlas, str(model))
        else:
            settings = checked_settings(default_settings(kind, Locator), setting)
            settings = _preset(preset, kind, self.method) | settings
            self.locator = kind(signals=self.signals, seed=seed, shareable=shareable, **settings)
        self._shareable = shareable
        self.labels = None if labels is None else read_labels(labels, atlas)

    def using(self, saved: ModelFolder) -> "Locating":
        """Return these choices with a model that was learned from the same collection."""
        other, kind = copy(self), method_class(saved.method)
        other.locator = kind.from_folder(saved, signals=self.signals, seed=self.seed)
        return other

    def evidence(self, posts: Posts, unit: str) -> Evidence:
        return collect_evidence(posts, self.atlas, self.locator.ngrams(unit), unit, self.recogniser)

    def problem(self, evidence: Evidence, whole: Whole | None = None) -> Problem:
        return Problem(
            evidence, self.atlas, self.labels, self.seed, self._places, self._shareable, whole
        )

    def fit(self, evidence: Evidence, whole: Whole | None = None) -> Located:
        return self.solve(self.problem(evidence, whole))

    def solve(self, problem: Problem) -> Located:
        if self._shareable:
            check_savable(problem, MIN_LABELS)
        # A copy is fitted, so that these choices do not keep the evidence in memory.
        return Located(problem, copy(self.locator).fit(problem), self.signals)


def _preset(preset: str | None, kind: type, method: str) -> dict[str, Any]:
    if preset is None:
        return {}
    check_choice("--preset", preset, ["paper"])
    if not hasattr(kind, "PAPER"):
        raise IsoglossError(f"--preset {preset}: is for deepgeoloc, not {method}. Leave it out.")
    return dict(kind.PAPER)


def _checked_signals(signals: str | Sequence[str] | None) -> tuple[str, ...]:
    listed = signals.split(",") if isinstance(signals, str) else signals
    names = SIGNALS if listed is None else tuple(name.strip() for name in listed if name.strip())
    if not names:
        raise IsoglossError(f"--signals: none given. Choose from {', '.join(SIGNALS)}.")
    for name in names:
        check_choice("--signals", name, SIGNALS)
    return names

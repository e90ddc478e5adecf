"""DeepGeoloc as a method of locating."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.errors import IsoglossError
from isogloss.model_folder import ModelFolder
from isogloss.privacy import MIN_AUTHORS
from isogloss.stats.softmax import softmax
from isogloss.stats.sparse import from_entries, row_shares
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.deepgeoloc.model import Groundwork, Model
from isogloss.tasks.locate.deepgeoloc.recipe import Recipe
from isogloss.tasks.locate.deepgeoloc.vote import Vote
from isogloss.tasks.locate.locator import Beliefs, Support
from isogloss.tasks.locate.paper.nodes import Nodes
from isogloss.tasks.locate.paper.telling_words import telling_words
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.text_locator import TextLocator, home_regions, region_cells
from isogloss.tasks.locate.wording import Numbers, Wording


@dataclass(kw_only=True, eq=False)
class DeepGeolocLocator(Recipe, TextLocator):
    name = "deepgeoloc"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check()
        self.model: Model
        self._restored, self._temperatures = False, dict[str, float]()  # by unit

    def fit(self, problem: Problem) -> Self:
        if self._restored:
            return self.attach(problem)
        return self.learn(problem, np.zeros(len(problem.evidence), np.bool_), None)

    def attach(self, problem: Problem) -> Self:
        """Answer for another collection, learning nothing from it."""
        wording = Wording.of(problem.evidence, hashtags=self.model.recipe.hashtags)
        self._attach(problem, wording)
        self._start_reading(wording)
        self.checked = self.checked[:0]
        return self

    def learn(
        self, problem: Problem, hidden: NDArray[np.bool_], groundwork: Groundwork | None
    ) -> Self:
        """Fit without the labels of the `hidden` rows."""
        evidence, nodes = problem.evidence, Nodes(problem, self.seed)
        wording = groundwork.wording if groundwork else Wording.of(evidence, hashtags=self.hashtags)
        self._attach(problem, wording)
        nodes.held_out = held = nodes.checked[~hidden[nodes.checked]]
        taught = self._lessons(nodes)
        classes, regions, prior = self._classes(taught[~hidden[taught]])
        taught = taught[~hidden[taught] & (classes[taught] >= 0)]
        self._check_teachers(taught)

        least = max(self.min_authors, MIN_AUTHORS * self.shareable)
        self.groundwork = groundwork or Groundwork.of(wording, self, least, self.seed)
        vote = Vote(prior, prior)
        self.model = model = Model.untrained(self, self.groundwork.stages, regions, vote, self.seed)
        self._start_reading(wording)
        model.learn(self.groundwork, self.reading, classes, taught, held, self.seed)
        if self._votes:
            voting = held[classes[held] >= 0]
            texts, voters = wording.texts_of(voting)
            model.vote = model.vote.tuned(self.reading.scores(texts), voters, classes[voting])
        self._calibrate(nodes, self.class_cells)
        self.checked, self._temperatures = held, {evidence.unit: self.temperature}
        return self

    def _classes(self, taught: Rows) -> tuple[Numbers, list[str], list[float]]:
        """Return each row's class or -1, the classes' regions, and their shares of the authors."""
        problem, homes = self.problem, home_regions(self.problem)
        names = problem.cells.regions["region"]
        residents = np.bincount(homes[taught], problem.weights[taught], len(names))
        kept = np.flatnonzero(residents > (MIN_AUTHORS - 1e-3) * self.shareable)
        if self.shareable and not len(kept):
            raise IsoglossError(
                f"--method {self.name}: no region has {MIN_AUTHORS} labelled authors to "
                "learn from, so a saved model could name none. Give more labels."
            )
        numbers = np.full(len(names) + 1, -1)
        numbers[kept] = np.arange(len(kept))
        prior = residents[kept] / residents[kept].sum()
        return numbers[homes], names.gather(kept).to_list(), prior.tolist()

    def _start_reading(self, wording: Wording) -> None:
        model, cells, evidence = self.model, self.problem.cells, self.problem.evidence
        self.reading = model.read(wording, evidence)
        self._votes = evidence.unit == "author" and not model.joins(evidence)
        self.temperature = self._temperatures.get(evidence.unit, 1.0)
        classes = pl.DataFrame({"region": model.regions}).with_row_index("class")
        found = classes.join(cells.regions.with_row_index("number"), on="region")
        shape = (classes.height, cells.regions.height)
        by_region = from_entries(found["class"], found["number"], 1, shape)
        self.class_cells = by_region @ region_cells(cells)

    def _scores(self, nodes: Rows) -> Floats:
        texts, owners = self.reading.wording.texts_of(nodes)
        if self._votes:
            return self.model.vote.scores(self.reading.scores(texts), owners, len(nodes))
        scores = np.tile(np.log(self.model.vote.prior, dtype=np.float32), (len(nodes), 1))
        scores[owners] = self.reading.scores(texts)
        return scores

    def log_ratios(self, rows: Rows) -> Floats:
        """How many times likelier the text makes each region, as logarithms; (rows, regions)."""
        chances = softmax(self._scores(rows) / self.temperature)
        ratios = np.log(chances / self.model.vote.prior + 1e-3, dtype=np.float32)
        return np.asarray(ratios * self.informs["text"][rows, None])

    def representations(self, rows: Rows) -> Floats:
        """Return what the output layer sees, averaged over an author's posts; (rows, width)."""
        texts, owners = self.reading.wording.texts_of(rows)
        return np.asarray(_pooling(owners, 1, len(rows)) @ self.reading.states(texts))

    def figures(self) -> dict[str, float]:
        return self.model.figures

    def _believe(self, rows: Rows, blind: bool) -> Beliefs:
        beliefs = super()._believe(rows, blind)

        def explain(cells: NDArray[np.int64]) -> dict[str, Support]:
            support = beliefs.explain(cells)
            if self.model.recipe.attention:
                support["text"] = Support(support["text"].strength, *self._attended(rows, cells))
            return support

        return replace(beliefs, explain=explain)

    def _attended(self, rows: Rows, cells: Rows) -> tuple[NDArray[np.int32], Floats]:
        """Return the words of most attention, and their weights. In a vote, a post counts by how
        sure it is of the answer."""
        reading, lexicon = self.reading, self.reading.wording.lexicon
        texts, owners = reading.wording.texts_of(rows)
        answers = self.class_cells.argmax(axis=0)[cells][owners]
        sure = softmax(reading.scores(texts))[np.arange(len(texts)), answers] ** 2 + 1e-6
        weights = _pooling(owners, sure, len(rows)) @ reading.attention(texts)
        alike, numbers = np.ones((lexicon.height, 1), np.float32), np.arange(lexicon.height)
        best = telling_words(weights, np.zeros(len(rows), np.int64), alike, numbers)  # type: ignore[arg-type]
        at, shown = np.nonzero(best >= 0), np.zeros(best.shape, np.float32)
        if len(at[0]):
            shown[at] = weights[at[0], best[at]]
        return np.append(lexicon["column"], np.int32(-1))[best], shown

    def to_folder(self) -> ModelFolder:
        self._check_shareable()
        saved = self.model.to_folder(self.name)
        saved.settings["temperatures"] = self._temperatures
        return saved

    @classmethod
    def from_folder(cls, saved: ModelFolder, *, signals: Collection[str], seed: int) -> Self:
        locator = cls(signals=signals, seed=seed)
        locator.model, locator._restored = Model.from_folder(saved), True
        locator._temperatures = dict(saved.settings["temperatures"])
        return locator


def _pooling(owners: Numbers, weights: Floats | int, rows: int) -> csr_array:
    """Return the matrix that takes a weighted mean over each row's texts."""
    return row_shares(from_entries(owners, np.arange(len(owners)), weights, (rows, len(owners))))

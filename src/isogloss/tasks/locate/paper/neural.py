"""What the paper's networks share: two views in, classes out, and a temperature."""

import hashlib
from abc import abstractmethod
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array
from torch import Tensor, nn

from isogloss.errors import IsoglossError
from isogloss.nn.device import seeded, to_array, to_tensor
from isogloss.nn.training import Loss, Schedule, train
from isogloss.privacy import MIN_AUTHORS
from isogloss.stats.softmax import softmax
from isogloss.stats.sparse import times_dense
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.paper.classes import Classes, usual_bucket
from isogloss.tasks.locate.paper.graph import normalised
from isogloss.tasks.locate.paper.neural_settings import NeuralSettings
from isogloss.tasks.locate.paper.nodes import Nodes
from isogloss.tasks.locate.paper.telling_words import telling_words
from isogloss.tasks.locate.paper.tfidf import Tfidf
from isogloss.tasks.locate.problem import Problem, Rows

MIN_EXAMPLES = 5  # labelled people with evidence, beyond those held out
_BATCH_SIZE = 300
_MIN_STEPS = 50  # with few labels an epoch is one step, and the first checks are mostly noise
_TEMPERATURES = (1, 1.25, 1.6, 2, 2.5, 3.2)


@dataclass(kw_only=True, eq=False)
class NeuralLocator(NeuralSettings):
    # Whether words that no labelled author uses can be learned, through the graph.
    learns_unlabelled_words: ClassVar[bool] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.network: nn.Module  # from representations to class scores, in `network.output`

    @abstractmethod
    def _learn(self, examples: Rows, held_out: Rows) -> None:
        """Build `network` and train it."""

    @abstractmethod
    def _represent(self, nodes: Rows) -> Tensor:
        """Return what the output layer sees, shape (nodes, width)."""

    @abstractmethod
    def _represent_alone(self, text: csr_array) -> Tensor:
        """The same for rows of TF-IDF that have no neighbours."""

    def fit(self, problem: Problem) -> Self:
        nodes = Nodes(problem, self.seed)
        self.tfidf = self._vocabulary(nodes)
        self._attach(nodes)
        informed = self._informed()
        examples = nodes.training.filter(informed[nodes.training["node"].to_numpy()])
        if examples["author"].n_unique() < MIN_EXAMPLES:
            raise IsoglossError(
                f"--method {self.name}: only {examples['author'].n_unique()} labelled authors have "
                f"{' or '.join(self.views)} evidence to learn from. Give more with --labels, or "
                "use --method fused."
            )
        smallest = MIN_AUTHORS if self.shareable else 1
        bucket = self.bucket or usual_bucket(
            nodes.training["author"].n_unique(), examples["author"].n_unique()
        )
        classes = Classes.over(nodes, self.cells, bucket, smallest, self.seed)
        self.class_cells = self._kept_cells(classes.cells)
        self._targets, self._weights = classes.of_node, np.zeros(len(nodes), np.float32)
        self._weights[nodes.labels["node"]] = nodes.labels["weight"]
        held_out = nodes.held_out[informed[nodes.held_out]]
        held_out = held_out if len(held_out) else nodes.held_out
        with seeded(self.seed):
            self._learn(examples["node"].to_numpy(), held_out)
        self.checked = nodes.checked
        self._calibrate(nodes, self.class_cells)
        return self

    def _vocabulary(self, nodes: Nodes) -> Tfidf:
        evidence, labelled = nodes.problem.evidence, nodes.training["node"].to_numpy()
        everyone = self.learns_unlabelled_words and evidence.unit == "author"
        rows = np.arange(nodes.rows) if everyone else labelled[labelled < nodes.rows]
        authors = len(np.unique(evidence.owners[rows]))
        # A rare word is worth more when its users are labelled.
        least = self.min_authors or int(np.clip(authors // 100, 2, 20 if everyone else 4))
        least = max(least, MIN_AUTHORS) if self.shareable else least
        return Tfidf.fit(evidence, rows if "text" in self.views else rows[:0], least)

    def _attach(self, nodes: Nodes) -> None:
        self.problem, self.trained = nodes.problem, True
        vars(self).pop("_word_lifts", None)  # of an earlier fit
        self.text = self.tfidf.transform(nodes)
        links = self._neighbours(nodes)
        self.links = normalised(links)
        self.informs = {"text": np.diff(self.text.indptr) > 0, "graph": np.diff(links.indptr) > 0}

    def _graph_features(self) -> csr_array:
        """Return the rows of Â, without the columns of posts, which only a post itself has."""
        evidence = self.problem.evidence
        return self.links[:, len(evidence) :] if evidence.unit == "post" else self.links

    def _kept_cells(self, class_cells: csr_array) -> csr_array:
        return class_cells

    def _cross_entropy(self, states: Tensor, nodes: Rows) -> Tensor:
        """Each author counts once, however many labelled posts they have."""
        scores, weights = self._output(states).float(), to_tensor(self._weights[nodes])
        targets = to_tensor(self._targets[nodes])
        # A network grows too sure long before it stops learning. Calibration mends that, so the
        # held-out loss is taken at the best of several temperatures.
        losses = [
            (nn.functional.cross_entropy(scores / t, targets, reduction="none") * weights).sum()
            for t in ((1,) if self.network.training else _TEMPERATURES)
        ]
        return torch.stack(losses).min() / weights.sum()

    def _train(
        self, network: nn.Module, loss: Loss, examples: Rows, held_out: Rows, schedule: Schedule
    ) -> None:
        self.run = train(
            network,
            loss,
            examples,
            held_out,
            schedule,
            seed=self.seed,
            checkpoint=self._checkpoint_file(network),
            description=f"Training {self.name}",
            divisible=self.name == "mlp",  # a CCA, or a whole graph, is no mean over examples
        )

    def _train_in_batches(self, examples: Rows, held_out: Rows) -> None:
        def loss(nodes: Rows) -> Tensor:
            return self._cross_entropy(self._represent(nodes), nodes)

        min_epochs = _MIN_STEPS // -(-len(examples) // _BATCH_SIZE)
        schedule = self._schedule(batch_size=_BATCH_SIZE, min_epochs=min_epochs)
        self._train(self.network, loss, examples, held_out, schedule)

    def _checkpoint_file(self, network: nn.Module) -> Path | None:
        """Name it after all that shapes the run, so that no other run can resume from it."""
        if not self.checkpoint:
            return None
        settings = asdict(self) | {"epochs": 0, "checkpoint": "", "signals": self.views}
        digest = hashlib.sha256(repr((settings, network)).encode())
        for view in (self.text, self.links):
            digest.update(view.indptr.tobytes() + view.indices.tobytes())
        digest.update(self._targets.tobytes())
        return Path(self.checkpoint, f"{self.name}-{digest.hexdigest()[:16]}.safetensors")

    @torch.no_grad()
    def representations(self, rows: Rows) -> Floats:
        """Return what the output layer sees, shape (rows, width)."""
        return to_array(self._represent(rows))

    @torch.no_grad()
    def _scores(self, nodes: Rows) -> Floats:
        return to_array(self._output(self._represent(nodes)))

    def _output(self, states: Tensor) -> Tensor:
        return self.network.get_submodule("output")(states)  # type: ignore[no-any-return]

    def _chances(self, rows: Rows) -> Floats:
        by_class = softmax(self._scores(rows) / self.temperature)
        by_cell = times_dense(csr_array(self.class_cells.T), by_class.T).T
        return np.ascontiguousarray(self._anywhere(by_cell))

    @cached_property
    def _word_lifts(self) -> Floats:
        """How far each word, by itself, raises each class: (words, classes)."""
        words_and_silence = eye_array(len(self.tfidf) + 1, len(self.tfidf), format="csr")
        with torch.no_grad():
            scores = to_array(self._output(self._represent_alone(words_and_silence)))
        logs = np.log(softmax(scores) + 1e-9)
        return np.asarray(logs[:-1] - logs[-1])

    def _telling_words(self, rows: Rows, cells: NDArray[np.int64]) -> NDArray[np.int32] | None:
        if not len(self.tfidf):
            return None
        classes = self.class_cells.argmax(axis=0)[cells]
        return telling_words(self.text[rows], classes, self._word_lifts, self.tfidf.columns)

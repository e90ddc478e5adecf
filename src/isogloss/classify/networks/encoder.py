"""Fine-tuning a pretrained encoder, after Devlin et al. (2019)."""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Self

from torch import nn

from isogloss.classify.classifier import Arrays, Floats, Training
from isogloss.classify.limits import check_numbers
from isogloss.classify.networks.fitting import fit_labels, labelled_texts
from isogloss.classify.networks.hub import HubModel
from isogloss.errors import IsoglossError
from isogloss.nn.device import seeded
from isogloss.nn.training import Schedule
from isogloss.text.tokens import Tokens


@dataclass(kw_only=True, eq=False)
class Encoder:
    """Any Hugging Face encoder, by its name on the hub or its folder.

    The table of word pieces is never trained: its rows would show which rare words the posts held.
    """

    PAPER: ClassVar[dict[str, Any]] = {"dropout": 0.5}

    name: str = ""
    frozen_layers: int = 0  # the lowest; each one saves time
    max_tokens: int = 128
    dropout: float = 0.1  # in the head; the layers keep their own
    learning_rate: float = 3e-5
    epochs: int = 3
    batch_size: int = 32
    mixed_precision: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        check_numbers(asdict(self))
        if not self.name:
            raise IsoglossError(
                "--method encoder: needs a model to start from. Give its folder or its name on "
                "the hub, as in --setting name=FacebookAI/roberta-base."
            )

    def fit(self, training: Training) -> Self:
        with seeded(self.seed):
            self._model = HubModel.open(
                self.name,
                f"--setting name={self.name}",
                self.max_tokens,
                id2label=dict(enumerate(training.classes)),
                label2id={name: number for number, name in enumerate(training.classes)},
            )
        network = self._model.network
        self._freeze(network)
        for part in set(network.modules()) - set(network.base_model.modules()):
            if isinstance(part, nn.Dropout):
                part.p = self.dropout
        schedule = Schedule(
            self.learning_rate,
            self.epochs,
            self.batch_size,
            patience=2,
            weight_decay=0.01,
            mixed_precision=self.mixed_precision,
            warmup=0.06,
            max_gradient=1.0,
        )
        logits, lengths = self._model.read(labelled_texts(training), network)
        fit_labels(network, logits, lengths, training, schedule, seed=self.seed, recipe=self)
        return self

    def scores(self, tokens: Tokens) -> Floats:
        return self._model.scores(tokens.texts, self.mixed_precision)

    def state(self) -> tuple[dict[str, Any], Arrays]:
        return self._model.state()

    def restore(self, values: dict[str, Any], arrays: Arrays) -> Self:
        self._model = HubModel.restore(values, arrays)
        return self

    def _freeze(self, network: Any) -> None:
        body = network.base_model
        layers: Any = next((part for part in body.modules() if isinstance(part, nn.ModuleList)), [])
        if self.frozen_layers > len(layers):
            raise IsoglossError(
                f"--setting frozen_layers={self.frozen_layers}: {self.name} has {len(layers)} "
                "layers. Give no more than that."
            )
        embeddings = getattr(body, "embeddings", network.get_input_embeddings())
        for part in (embeddings, *layers[: self.frozen_layers]):
            part.requires_grad_(False)

"""Applying a Hugging Face classifier that someone else has fine-tuned."""

from collections.abc import Sequence

import numpy as np

from isogloss.classify.classifier import Floats
from isogloss.classify.networks.hub import HubModel
from isogloss.classify.spellings import folded, usual_class
from isogloss.errors import IsoglossError
from isogloss.stats.softmax import softmax
from isogloss.text.tokens import Tokens

_MAX_TOKENS = 256
_STARS = {
    "1 star": "negative",
    "2 stars": "negative",
    "3 stars": "neutral",
    "4 stars": "positive",
    "5 stars": "positive",
}


class PretrainedClassifier:
    """`classes` are those of `known` that the model's labels name. Its probabilities are its own,
    not calibrated here, and are added up where labels share a class, as 4 and 5 stars do.

    With `known=None` the labels are taken as they stand.
    """

    def __init__(self, name: str, known: Sequence[str] | None) -> None:
        option = f"--model {name}"
        self._model = HubModel.open(str(name), option, _MAX_TOKENS)
        config = self._model.network.config
        if self._model.untrained:
            raise IsoglossError(
                f"{option}: has not been trained to classify. Fine-tune it with isogloss train "
                f"--method encoder --setting name={name}."
            )
        if config.num_labels < 2 or config.problem_type not in (
            None,
            "single_label_classification",
        ):
            raise IsoglossError(
                f"{option}: does not choose one class a text. Give a model that does."
            )
        labels = [str(config.id2label[number]) for number in range(config.num_labels)]
        known = known or list(dict.fromkeys(labels))
        meanings = [_meaning(label, known) for label in labels]
        if None in meanings:
            raise IsoglossError(
                f"{option}: its labels ({', '.join(labels[:8])}) cannot be read as "
                f"{', '.join(known)}. Save it in a folder, and name them so in id2label in its "
                "config.json."
            )
        self.classes = [name for name in known if name in meanings]
        self._members = np.array(
            [[meaning == name for name in self.classes] for meaning in meanings], np.float32
        )

    def probabilities(self, tokens: Tokens) -> Floats:
        """Return shape (texts, classes), in the order of `classes`. Threads may share this."""
        if not len(tokens):
            return self._members[:0]
        chances: Floats = softmax(self._model.scores(tokens.texts, mixed=False))
        return chances @ self._members


def _meaning(label: str, known: Sequence[str]) -> str | None:
    if label in known:
        return label
    key = folded(label)
    meant = usual_class(key) or _STARS.get(key)
    return next((name for name in known if name == meant or folded(name) == key), None)

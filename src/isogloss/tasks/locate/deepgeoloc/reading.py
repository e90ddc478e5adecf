"""A network applied to a collection's texts."""

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from isogloss.nn.batches import Examples
from isogloss.nn.device import precision, to_array
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.deepgeoloc.network import Network
from isogloss.tasks.locate.deepgeoloc.stages import Inputs
from isogloss.tasks.locate.wording import Wording, spans

MAX_JOINED_WORDS = 4096
_BATCH_WORDS = 8192


class Reading:
    def __init__(
        self, network: Network, wording: Wording, inputs: Inputs, max_words: int, mixed: bool
    ) -> None:
        self.network, self.wording, self.inputs = network, wording, inputs
        self.max_words, self.mixed = max_words, mixed
        self.lengths = np.minimum(wording.sizes, max_words)
        self._last: tuple[Examples, Floats, Floats] | None = None

    def run(self, texts: Examples) -> tuple[Tensor, Tensor]:
        return self.network(self.inputs, texts, self.max_words)  # type: ignore[no-any-return]

    def states(self, texts: Examples) -> Floats:
        """Return what the output layer sees, shape (texts, width)."""
        return self._read(texts)[0]

    def scores(self, texts: Examples) -> Floats:
        """Return log-odds, shape (texts, regions)."""
        weight, bias = map(to_array, self.network.layers.output.parameters())
        return np.asarray(self.states(texts) @ weight.T + bias)

    def attention(self, texts: Examples) -> csr_array:
        """Return the weight that each text gives each word, shape (texts, lexicon)."""
        weights = self._read(texts)[1]
        return self.wording.take(texts).counts(np.arange(len(texts)), len(texts), weights)

    @torch.no_grad()
    def _read(self, texts: Examples) -> tuple[Floats, Floats]:
        """The last answer is kept, since a block is first scored and then explained."""
        if self._last and np.array_equal(self._last[0], texts):
            return self._last[1:]
        lengths, sizes = self.lengths[texts], self.wording.sizes[texts]
        states = np.empty((len(texts), self.network.layers.output.in_features), np.float32)
        weights, starts = np.zeros(sizes.sum(), np.float32), sizes.cumsum() - sizes
        order = np.argsort(lengths, kind="stable")
        borders = np.flatnonzero(np.diff(lengths[order].cumsum() // _BATCH_WORDS)) + 1
        for batch in np.split(order, borders) if len(texts) else ():
            with precision(self.mixed):
                pooled, found = self.run(texts[batch])
            states[batch] = to_array(pooled.float())
            real = np.arange(found.shape[1]) < lengths[batch, None]
            weights[spans(starts[batch], lengths[batch])] = to_array(found)[real]
        self._last = (texts, states, weights)
        return states, weights

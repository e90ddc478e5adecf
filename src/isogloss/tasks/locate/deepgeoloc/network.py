"""The network of Hasni and Faiz (2021), with any of its stages left out."""

import torch
from torch import Tensor, nn

from isogloss.nn.attention import AttentionPooling
from isogloss.nn.batches import Examples
from isogloss.nn.dense import ByteDropout
from isogloss.nn.device import to_array
from isogloss.nn.recurrent import BiLstm, present
from isogloss.nn.sparse import SparseMatrix
from isogloss.tasks.locate.deepgeoloc.recipe import Recipe
from isogloss.tasks.locate.deepgeoloc.stages import Inputs, Stages

_GAIN = 1.5  # makes up for what the gates hold back
_GATE_BIASES = (2.0, -2.0, 0.0, 2.0)  # input, forget, cell and output


class Tuning(nn.Module):
    """What training adds to the rows of words and n-grams."""

    def __init__(self, rows: int, dimensions: int) -> None:
        super().__init__()
        self.changes = nn.Parameter(torch.zeros(rows, dimensions))

    def forward(self, inputs: Inputs, words: Tensor) -> Tensor:
        """Take word numbers (texts, steps) to vectors (texts, steps, dimensions)."""
        if not len(self.changes):
            return nn.functional.embedding(words, inputs.vectors)
        distinct, which = torch.unique(words, return_inverse=True)
        # In bfloat16 the whole table would be cast at every step.
        with torch.autocast(words.device.type, enabled=False):
            changes = SparseMatrix(inputs.parts[to_array(distinct)]) @ self.changes
        changes = nn.functional.pad(changes, (0, inputs.vectors.shape[1] - changes.shape[1]))
        vectors: Tensor = (inputs.vectors[distinct] + changes).index_select(0, which.flatten())
        return vectors.view(*words.shape, -1)


class Layers(nn.Module):
    """H1 = BiLSTM([v; v_sense]), H2 = BiLSTM(H1), a = softmax(tanh(H2 W + b) u), and the log-odds
    of the regions are (sum_t a_t h2_t) O + c: equations 10 to 13 of the paper."""

    def __init__(self, width: int, has_senses: bool, regions: int, recipe: Recipe) -> None:
        super().__init__()
        self.dropout = ByteDropout(recipe.dropout)
        self.first = BiLstm(width, recipe.width) if has_senses else None
        width = 2 * recipe.width if has_senses else width
        self.second = BiLstm(width, recipe.width) if recipe.attention else None
        width = 2 * recipe.width if recipe.attention else width
        self.attention = AttentionPooling(width, projected=True) if recipe.attention else None
        self.output = nn.Linear(width, regions)
        for reader in filter(None, (self.first, self.second)):
            _start(reader, recipe.spread)


@torch.no_grad()
def _start(reader: BiLstm, spread: float) -> None:
    """Without a `spread`, start by passing each word on and remembering little. A place is mostly
    told by one word, which two BiLSTMs of random weights blur beyond what a few epochs mend."""
    if spread:
        for weight in reader.parameters():
            nn.init.uniform_(weight, -spread, spread)
        return
    directions = (reader.forwards.cells, reader.backwards.cells)
    shape = (2 * directions[0].hidden_size, directions[0].input_size)
    passing = nn.init.orthogonal_(torch.empty(shape), _GAIN)
    for cells, own in zip(directions, passing.chunk(2), strict=True):
        inputs, recurrent, bias, other_bias = cells.parameters()
        inputs.chunk(4)[2].copy_(own)
        recurrent.mul_(0.3)
        bias.copy_(torch.tensor(_GATE_BIASES).repeat_interleave(len(own)))
        other_bias.zero_()


class Network(nn.Module):
    def __init__(self, stages: Stages, regions: int, recipe: Recipe) -> None:
        super().__init__()
        dimensions = stages.words.table.shape[1]
        width = dimensions + (stages.senses.table.shape[1] if stages.senses else 0)
        self.tuning = Tuning(stages.words.tunable if recipe.tuning else 0, dimensions)
        self.layers = Layers(width, stages.senses is not None, regions, recipe)
        self.piece = recipe.max_words

    def disambiguated(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        """Return H1, or the vectors if there is no sense stage; shape (texts, steps, width)."""
        return self._read(self.layers.first, self.layers.dropout(vectors), lengths)

    def forward(self, inputs: Inputs, texts: Examples, max_words: int) -> tuple[Tensor, Tensor]:
        """Return what the output layer sees, (texts, width), and the words' weights in it,
        (texts, steps)."""
        words, lengths = inputs.texts.padded(texts, max_words)
        layers, states = self.layers, self.disambiguated(self.tuning(inputs, words), lengths)
        if layers.attention:
            states = self._read(layers.second, states, lengths)
            weights = layers.attention.weights(states, lengths).float()
        else:
            weights = inputs.emphasis[words] * present(lengths, words.shape[1])
            weights = weights / weights.sum(dim=1, keepdim=True).clamp(min=1e-9)
        return layers.dropout((weights[:, None].to(states.dtype) @ states)[:, 0]), weights

    def _read(self, reader: BiLstm | None, states: Tensor, lengths: Tensor) -> Tensor:
        """A long text is read in pieces side by side, which is many times faster than in a row."""
        texts, steps, _ = states.shape
        if reader is None:
            return states
        if steps <= self.piece:
            return reader(states, lengths)  # type: ignore[no-any-return]
        pieces = nn.functional.pad(states, (0, 0, 0, -steps % self.piece))
        starts = torch.arange(0, steps, self.piece, device=lengths.device)
        sizes = (lengths[:, None] - starts).clamp(1, self.piece).flatten()
        read: Tensor = reader(pieces.reshape(len(sizes), self.piece, -1), sizes)
        return read.reshape(texts, pieces.shape[1], -1)[:, :steps]

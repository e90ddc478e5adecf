"""ProdLDA (Srivastava and Sutton 2017) over word counts and a sentence embedding."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, softplus

from isogloss.nn.dense import ByteDropout

UNLABELLED = -1


class Encoder(nn.Module):
    """A post to the mean and log variance of its topic logits, shape (posts, topics) each.

    CombinedTM widens the embedding to the vocabulary's size with one linear map, and narrows it
    with the next. Their product is the single map used here, at a tenth of the cost.
    """

    def __init__(self, words: int, width: int, topics: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.from_words = nn.Linear(words, hidden)
        self.from_embedding = nn.Linear(width, hidden, bias=False)
        self.middle = nn.Linear(hidden, hidden)
        self.dropout = ByteDropout(dropout)
        self.heads = nn.Linear(hidden, 2 * topics)
        self.norm = nn.BatchNorm1d(2 * topics, affine=False)

    @classmethod
    def from_state(cls, state: dict[str, Tensor]) -> "Encoder":
        (hidden, words), width = state["from_words.weight"].shape, state["from_embedding.weight"]
        with torch.device("meta"):
            encoder = cls(words, width.shape[1], len(state["heads.bias"]) // 2, hidden, 0)
        # safetensors stores this counter with one axis, and nothing here reads it.
        counter = {"norm.num_batches_tracked": torch.tensor(0)}
        encoder.load_state_dict(state | counter, assign=True)
        return encoder.eval()

    def forward(self, counts: Tensor, embeddings: Tensor) -> tuple[Tensor, ...]:
        hidden = softplus(self.from_words(counts) + self.from_embedding(embeddings))
        both: Tensor = self.norm(self.heads(self.dropout(softplus(self.middle(hidden)))))
        return both.chunk(2, dim=1)


class ProdLda(nn.Module):
    """With z ~ N(mean, variance) from the encoder and theta = softmax(z), a post's words follow
    softmax(norm(theta B)) and its label softmax(W theta). The prior on z is learned."""

    def __init__(
        self, words: int, width: int, topics: int, hidden: int, *, classes: int, dropout: float
    ) -> None:
        super().__init__()
        self.encoder = Encoder(words, width, topics, hidden, dropout)
        self.topic_words = nn.Parameter(nn.init.xavier_uniform_(torch.empty(topics, words)))
        self.norm = nn.BatchNorm1d(words, affine=False, track_running_stats=False)
        self.dropout = ByteDropout(dropout)
        self.prior_mean = nn.Parameter(torch.zeros(topics))
        self.prior_log_variance = nn.Parameter(torch.full((topics,), 1 - 1 / max(topics, 2)).log())
        self.label_head = nn.Linear(topics, classes) if classes else None

    def loss(
        self, counts: Tensor, embeddings: Tensor, labels: Tensor, label_weight: float
    ) -> Tensor:
        """The mean over posts of reconstruction + KL + the cross-entropy of any label."""
        mean, log_variance = self.encoder(counts, embeddings)
        theta = (mean + torch.randn_like(mean) * (log_variance / 2).exp()).softmax(dim=1)
        words = self.norm(self.dropout(theta) @ self.topic_words).log_softmax(dim=1)
        total = self.divergence(mean, log_variance).sum() - (counts * words).sum()
        if self.label_head:
            guesses = self.label_head(theta)
            missed = cross_entropy(guesses, labels, ignore_index=UNLABELLED, reduction="sum")
            total = total + label_weight * missed
        return total / len(counts)  # type: ignore[no-any-return]

    def divergence(self, mean: Tensor, log_variance: Tensor) -> Tensor:
        """KL from the prior, shape (posts,)."""
        log_ratio = log_variance - self.prior_log_variance
        distance = (mean - self.prior_mean).square() / self.prior_log_variance.exp()
        return (log_ratio.exp() + distance - 1 - log_ratio).sum(dim=1) / 2

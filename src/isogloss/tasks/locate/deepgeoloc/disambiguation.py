"""Teaching the first BiLSTM to tell a word's senses apart, and measuring how well it does."""

import numpy as np
import torch
from torch import Tensor, nn

from isogloss.classify.networks.fitting import weights_of
from isogloss.nn.batches import Examples, cut
from isogloss.nn.device import to_array, to_tensor
from isogloss.nn.training import Schedule, train
from isogloss.tasks.locate.deepgeoloc.keeping import kept_file, kept_weights
from isogloss.tasks.locate.deepgeoloc.network import Network
from isogloss.tasks.locate.deepgeoloc.recipe import Recipe
from isogloss.tasks.locate.deepgeoloc.senses import MAX_WORDS, SenseCorpus
from isogloss.tasks.locate.deepgeoloc.stages import Inputs
from isogloss.tasks.locate.wording import Numbers, spans

_BATCH = 128
_RATE = 0.01
_READER_SHARE = 0.1  # of that rate; faster, the BiLSTM drops what senses do not need, such as names


class Disambiguation:
    """P(sense) = softmax over the lemma's senses of (h1 . s + ln uses): equation 11. The vectors
    s start at zero, where the answer is the most frequent sense."""

    def __init__(self, network: Network, corpus: SenseCorpus, inputs: Inputs, width: int) -> None:
        self.network, self.corpus, self.inputs = network, corpus, inputs
        self.senses = nn.Embedding.from_pretrained(  # type: ignore[no-untyped-call]
            torch.zeros(len(corpus.uses), 2 * width), freeze=False
        )
        self._log_uses = to_tensor(np.log(corpus.uses, dtype=np.float32))
        self._tags = {column.name: column.to_numpy() for column in corpus.tags}
        self._counts = np.bincount(self._tags["sentence"], minlength=len(corpus.held))
        self._firsts, self._sizes = self._counts.cumsum() - self._counts, corpus.sentences.sizes
        lessons = np.flatnonzero((self._counts > 0) & ~corpus.held)
        self.lessons = lessons[np.argsort(self._sizes[lessons], kind="stable")]

    def _scores(self, sentences: Examples) -> tuple[Tensor, Numbers]:
        """Return log-odds (tags, options), padded with minus infinity, and the answers."""
        counts = self._counts[sentences]
        tags = {
            n: column[spans(self._firsts[sentences], counts)] for n, column in self._tags.items()
        }
        words, lengths = self.inputs.texts.padded(sentences, MAX_WORDS)
        # Only regions tune the word vectors. Senses would shake the rare ones that tell places.
        with torch.no_grad():
            vectors = self.network.tuning(self.inputs, words)
        states = self.network.disambiguated(vectors, lengths).flatten(0, 1)
        at = np.repeat(np.arange(len(sentences)), counts) * words.shape[1] + tags["step"]
        states = self.network.layers.dropout(states.index_select(0, to_tensor(at)).float())
        tag, option = np.nonzero(np.arange(tags["options"].max()) < tags["options"][:, None])
        senses = to_tensor(tags["first"][tag] + option)
        found = (states.index_select(0, to_tensor(tag)) * self.senses(senses)).sum(dim=1)
        scores = found.new_full((len(at), option.max() + 1), -torch.inf)
        place = (to_tensor(tag), to_tensor(option))
        return scores.index_put(place, found + self._log_uses[senses]), tags["answer"]

    def loss(self, sentences: Examples) -> Tensor:
        scores, answers = self._scores(sentences)
        return nn.functional.cross_entropy(scores, to_tensor(answers))

    def rehearsal(self, size: int) -> Tensor:
        """The loss on some sentences of like length, drawn from torch's generator."""
        first = int(torch.randint(max(len(self.lessons) - size, 0) + 1, ()))
        return self.loss(self.lessons[first : first + size])

    def pretrain(self, recipe: Recipe, seed: int) -> None:
        layers = self.network.layers
        assert layers.first
        learners = nn.ModuleList([layers.first, self.senses, layers.dropout])
        shares = [(layers.first, _READER_SHARE), (self.senses, 1.0)]
        schedule = Schedule(
            _RATE, recipe.sense_epochs, _BATCH, mixed_precision=recipe.mixed_precision, warmup=0.1
        )

        def learn() -> None:
            train(
                learners,
                self.loss,
                self.lessons,
                self.lessons[:0],
                schedule,
                seed=seed,
                lengths=self._sizes,
                description="Learning senses",
                rate_shares=shares,
            )

        given = (to_array(self.inputs.vectors), self.corpus.sentences.words, self.corpus.marks)
        how = (
            *weights_of(learners).values(),
            schedule,
            recipe.dropout,
            recipe.spread,
            recipe.max_words,
            seed,
        )
        kept_weights(kept_file(recipe.checkpoint, "senses", *given, *how), learners, learn)

    @torch.no_grad()
    def figures(self) -> dict[str, float]:
        """Accuracy on the held-out words that have several senses, beside always answering the
        most frequent one."""
        held = np.flatnonzero((self._counts > 0) & self.corpus.held)
        if not len(held):
            return {}
        marked = [self._scores(batch) for batch in cut(held, 4 * _BATCH, self._sizes)]
        chosen = np.concatenate([to_array(scores.argmax(dim=1)) for scores, _ in marked])
        answers = np.concatenate([answers for _, answers in marked])
        return {
            "sense_accuracy": float(np.mean(chosen == answers)),
            "most_frequent_sense_accuracy": float(np.mean(answers == 0)),
            "sense_words": len(answers),
        }

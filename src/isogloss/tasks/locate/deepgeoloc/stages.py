"""The stages that need no label, and what they hand the network."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from torch import Tensor

from isogloss.errors import IsoglossError
from isogloss.model_folder import ModelFolder
from isogloss.nn.device import to_tensor
from isogloss.nn.vocabulary import Sequences
from isogloss.output import staged_file
from isogloss.privacy import MIN_AUTHORS
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.deepgeoloc.embedding import Embedding
from isogloss.tasks.locate.deepgeoloc.embedding_training import learn_embedding
from isogloss.tasks.locate.deepgeoloc.keeping import Arrays, prefixed
from isogloss.tasks.locate.deepgeoloc.recipe import Recipe
from isogloss.tasks.locate.deepgeoloc.senses import SenseCorpus
from isogloss.tasks.locate.wording import Wording, holders


@dataclass(frozen=True)
class Inputs:
    """Texts, and all that is fixed about each of their distinct words."""

    texts: Sequences
    vectors: Tensor  # (lexicon, dimensions + sense dimensions)
    parts: csr_array  # (lexicon, tunable rows)
    emphasis: Tensor  # (lexicon,) its weight in a mean


@dataclass(frozen=True)
class Stages:
    words: Embedding
    senses: Embedding | None
    rarity: Floats | None  # the IDF of the posts' own words, if they are weighted by it

    @classmethod
    def learn(
        cls, wording: Wording, corpus: SenseCorpus | None, recipe: Recipe, least: int, seed: int
    ) -> "Stages":
        shared = _exported(wording, recipe, least) if recipe.export else None
        with (
            staged_file(Path(recipe.export).expanduser())
            if recipe.export
            else nullcontext() as path
        ):
            words = learn_embedding(wording, recipe, least, seed)
            if path and shared is not None:
                words.export(shared, path)
        rarity = None
        if recipe.tfidf:
            numbers, rarity = words.numbers(wording.lexicon), np.zeros(words.own, np.float32)
            own = (numbers >= 0) & (numbers < words.own)
            posts = holders(wording.counts(np.arange(len(wording)), len(wording)))
            rarity[numbers[own]] = np.log((1 + len(wording)) / posts[own])
        return cls(words, corpus.embedding(recipe, seed) if corpus else None, rarity)

    def inputs(self, wording: Wording) -> Inputs:
        lexicon = wording.lexicon
        vectors, parts = self.words.look_up(lexicon)
        if self.senses:
            vectors = np.hstack([vectors, self.senses.vectors(lexicon)])
        emphasis = np.ones(lexicon.height, np.float32)
        if self.rarity is not None:  # a word with no IDF counts for nothing
            numbers = self.words.numbers(lexicon).clip(max=self.words.own)
            emphasis = np.append(self.rarity, np.float32(0))[numbers]
        texts = Sequences(wording.words, wording.offsets)
        return Inputs(texts, to_tensor(vectors), parts, to_tensor(emphasis))

    def state(self) -> tuple[dict[str, Any], Arrays]:
        values, arrays = {}, {} if self.rarity is None else {"rarity": self.rarity}
        for name, embedding in (("words", self.words), ("senses", self.senses)):
            if embedding:
                values[name], own = embedding.state()
                arrays |= prefixed(name, own)
        return values, arrays

    @classmethod
    def restored(cls, saved: ModelFolder) -> "Stages":
        found = {
            name: Embedding.restored(values, saved.part(name))
            for name, values in saved.settings["stages"].items()
        }
        return cls(found["words"], found.get("senses"), saved.arrays.get("rarity"))


def _exported(wording: Wording, recipe: Recipe, least: int) -> pl.DataFrame:
    """The words that may be handed on, commonest first."""
    least = max(least, MIN_AUTHORS)
    counted = wording.lexicon.with_columns(authors=holders(wording.users))
    shared = counted.filter(pl.col("authors") >= least)
    if shared.is_empty():
        raise IsoglossError(
            f"--setting export={recipe.export}: no word was used by {least} authors, and rarer "
            "ones are never exported. Leave it out."
        )
    return shared.sort("authors", descending=True, maintain_order=True)

"""Sentences with their words' senses, and the sense embedding that is learned from them."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.errors import IsoglossError
from isogloss.stats.sparse import from_entries, row_shares
from isogloss.stats.splits import draws
from isogloss.tasks.locate.deepgeoloc.embedding import Embedding
from isogloss.tasks.locate.deepgeoloc.embedding_training import (
    scale_of,
    skip_gram,
    subwords_for,
    vectors_file,
)
from isogloss.tasks.locate.deepgeoloc.keeping import Arrays, kept
from isogloss.tasks.locate.deepgeoloc.recipe import Recipe
from isogloss.tasks.locate.deepgeoloc.sense_files import read_words
from isogloss.tasks.locate.wording import Numbers, Wording
from isogloss.text.tokens import tokenize

HELD_SHARE = 0.2  # of MASC's documents
MAX_WORDS = 48  # a longer sentence is cut into pieces
_MIN_USES = 3


@dataclass(frozen=True)
class SenseCorpus:
    sentences: Wording
    held: NDArray[np.bool_]  # (sentences,) whether it is kept for the test
    # A row for each tagged word whose lemma and part of speech have several senses in training:
    # `sentence`, `step`, the `first` of those senses, their number (`options`), and the `answer`
    # among them, commonest first, or -1 for a sense that training lacks. Sorted by sentence.
    tags: pl.DataFrame
    uses: Numbers  # (senses,) in training
    marks: Numbers  # (tokens,) 0, or for a tagged word in training its `answer` plus one

    @classmethod
    def read(cls, path: Path) -> "SenseCorpus":
        starts = pl.col("break_level").is_in(["SENTENCE_BREAK", "PARAGRAPH_BREAK"]).fill_null(False)
        words = read_words(path)
        single = Wording.of_tokens(tokenize(words["text"]))
        words = words.with_columns(
            token=single.offsets[:-1],
            sentence=(starts | pl.col("document").is_first_distinct()).cum_sum(),
            held=pl.col("is_masc") & pl.Series(draws(words["document"], 0) < HELD_SHARE),
        ).filter(single.sizes > 0)
        piece = (pl.col("token") - pl.col("token").first().over("sentence")) // MAX_WORDS
        words = words.with_columns(sentence=pl.struct("sentence", piece).rle_id().cast(pl.Int64))
        firsts = words.unique("sentence", keep="first", maintain_order=True)
        each, offsets = np.arange(firsts.height), np.r_[firsts["token"], len(single.words)]

        tagged = words.drop_nulls("sense").with_columns(pl.col("lemma", "pos").fill_null(""))
        word = ("lemma", "pos")
        senses = (
            tagged.filter(~pl.col("held"))
            .group_by(*word, "sense")
            .len("uses")
            .sort(*word, -pl.col("uses").cast(pl.Int64), "sense")
            .with_row_index("first")
            .with_columns(answer=pl.int_range(pl.len()).over(word))
        )
        lemmas = senses.group_by(word).agg(pl.min("first"), options=pl.len())
        tags = (
            tagged.join(lemmas.filter(pl.col("options") > 1), on=word)
            .join(senses.select(*word, "sense", "answer"), on=[*word, "sense"], how="left")
            .with_columns(pl.col("answer").fill_null(-1))
            .sort("token")
        )
        if tags.is_empty():
            raise IsoglossError(
                f"--setting senses={path}: no word has two senses here. Give the whole corpora."
            )
        marks, taught = np.zeros(len(single.words), np.int64), tags.filter(~pl.col("held"))
        marks[taught["token"]] = taught["answer"] + 1
        step = pl.col("token") - offsets[tags["sentence"].to_numpy()]
        return cls(
            Wording(single.lexicon, single.words, offsets, each, each),
            firsts["held"].to_numpy(),
            tags.select("sentence", "first", "options", "answer", step=step).cast(pl.Int64),
            senses["uses"].to_numpy().astype(np.int64),
            marks,
        )

    def embedding(self, recipe: Recipe, seed: int) -> Embedding:
        """Learn a vector for each sense of each word. Posts have no tags, so a word then gets the
        mean of its senses' vectors, weighted by their use."""
        stride, lexicon = self.marks.max() + 1, self.sentences.lexicon
        marked = replace(self.sentences, words=self.sentences.words * stride + self.marks)
        marked = marked.take(np.flatnonzero(~self.held))
        pairs, words, uses = np.unique(marked.words, return_inverse=True, return_counts=True)
        senses = lexicon[pairs // stride].with_columns(word=pairs // stride, uses=uses)
        spelled = senses.with_columns(
            pl.format("{}%{}", "spelling", pl.Series(pairs % stride)).alias("spelling")
        )
        common = spelled.select(pl.sum("uses").over("word") >= min(_MIN_USES, uses.max()))
        marked = replace(marked, lexicon=spelled, words=words).only(common.to_series().to_numpy())
        recipe = replace(Recipe(**recipe.settings()), dimensions=recipe.sense_dimensions)
        subwords = subwords_for(marked.lexicon, recipe)
        distinct, word = np.unique(marked.lexicon["word"], return_inverse=True)

        def compute() -> Arrays:
            learned = skip_gram(marked, subwords, recipe, seed)
            hashes, buckets = (
                np.arange(len(word), dtype=np.uint64),
                np.arange(len(learned.subwords)),
            )
            table = np.vstack([learned.words, learned.subwords])
            each = marked.lexicon.with_columns(hash=hashes)
            vectors = Embedding(hashes, buckets, table, 0, subwords).vectors(each)
            shape = (len(distinct), len(word))
            means = row_shares(from_entries(word, hashes, each["uses"], shape)) @ vectors
            means -= means.mean(axis=0)
            return {"table": means * scale_of(means)}

        table = kept(vectors_file(marked, recipe, subwords, seed), compute)["table"]
        return Embedding(lexicon["hash"].to_numpy()[distinct], np.empty(0, np.int64), table, 0)

"""Posts as their words in order, with spellings, for the methods that read nothing else."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.stats.sparse import from_entries
from isogloss.tasks.locate.evidence import MAX_POSTS, Evidence
from isogloss.tasks.locate.paper.base import WORDS
from isogloss.text.batches import map_tokens
from isogloss.text.tokens import EMOJI, HASHTAG, Tokens
from isogloss.text.word_index import WordIndex

Numbers = NDArray[np.int64]

MAX_LETTERS = 30


@dataclass(frozen=True)
class Wording:
    """Text `i` is `words[offsets[i] : offsets[i + 1]]`, which number the rows of `lexicon`."""

    lexicon: pl.DataFrame  # `hash`, `spelling`, and `column` among `WORDS`
    words: Numbers  # (tokens,)
    offsets: Numbers  # (texts + 1,)
    rows: Numbers  # (texts,) the row of the evidence that each belongs to, in rising order
    authors: Numbers  # (texts,)

    def __len__(self) -> int:
        return len(self.rows)

    @classmethod
    def of_tokens(cls, tokens: Tokens, *, hashtags: bool = True) -> "Wording":
        """Drop handles, links and punctuation. Each text is its own row and author."""
        kept = np.flatnonzero((tokens.kinds <= EMOJI) & ((tokens.kinds != HASHTAG) | hashtags))
        hashes, firsts, words = np.unique(
            tokens.hashes[kept], return_index=True, return_inverse=True
        )
        spellings = tokens.spellings(kept[firsts]).str.to_lowercase().str.replace_all("['’]", "")
        lexicon = pl.DataFrame(
            {
                "hash": hashes,
                "spelling": spellings.str.slice(0, MAX_LETTERS),
                "column": WORDS.word_columns(tokens)[kept[firsts]],
            }
        )
        each = np.arange(len(tokens))
        return cls(lexicon, words, np.searchsorted(kept, tokens.offsets), each, each)

    @classmethod
    def of(cls, evidence: Evidence, *, hashtags: bool = True) -> "Wording":
        """A text for each post that has a word; for authors, their first `MAX_POSTS` such."""
        parts = list(
            map_tokens(
                lambda _, tokens, __: cls.of_tokens(tokens, hashtags=hashtags),
                evidence.posts,
                [],
                "Spelling words",
            )
        )
        lexicon = pl.concat(part.lexicon for part in parts).unique("hash", keep="first")
        lexicon = lexicon.sort("hash")
        index = WordIndex(lexicon["hash"].to_numpy())
        words = [index.find(part.lexicon["hash"].to_numpy().copy())[part.words] for part in parts]
        sizes = np.concatenate([part.sizes for part in parts])
        rows = evidence.row_of_post.astype(np.int64)
        whole = cls(
            lexicon,
            np.concatenate(words).astype(np.int64),
            np.r_[0, sizes.cumsum()],
            rows,
            evidence.owners[rows].astype(np.int64),
        )
        posts = np.flatnonzero(sizes)
        posts = posts[np.argsort(rows[posts], kind="stable")]
        nth = np.arange(len(posts)) - np.searchsorted(rows[posts], rows[posts])
        return whole.take(posts[nth < MAX_POSTS])

    @cached_property
    def sizes(self) -> Numbers:
        return np.diff(self.offsets)

    def take(self, texts: Numbers) -> "Wording":
        return Wording(
            self.lexicon,
            self.words[spans(self.offsets[texts], self.sizes[texts])],
            np.r_[0, self.sizes[texts].cumsum()],
            self.rows[texts],
            self.authors[texts],
        )

    def only(self, wanted: NDArray[np.bool_]) -> "Wording":
        """Drop the words of the lexicon that are not wanted, which may leave a text empty."""
        kept = np.flatnonzero(wanted[self.words])
        return replace(
            self,
            lexicon=self.lexicon.filter(wanted),
            words=(np.cumsum(wanted) - 1)[self.words[kept]],
            offsets=np.searchsorted(kept, self.offsets),
        )

    def joined(self) -> "Wording":
        """One text for each row, of all its posts end to end."""
        rows, firsts = np.unique(self.rows, return_index=True)
        offsets = self.offsets[np.r_[firsts, len(self)]]
        return replace(self, offsets=offsets, rows=rows, authors=self.authors[firsts])

    def texts_of(self, rows: Numbers) -> tuple[Numbers, Numbers]:
        """Return the rows' texts, and for each the position in `rows` that it belongs to."""
        firsts = np.searchsorted(self.rows, rows)
        counts = np.searchsorted(self.rows, rows, side="right") - firsts
        return spans(firsts, counts), np.repeat(np.arange(len(rows)), counts)

    def counts(self, groups: Numbers, size: int, weights: Any = 1) -> csr_array:
        """Add up the words of each group of texts, shape (size, lexicon)."""
        shape = (size, self.lexicon.height)
        return from_entries(np.repeat(groups, self.sizes), self.words, weights, shape)

    @cached_property
    def users(self) -> csr_array:
        """How often each author wrote each word, shape (authors, lexicon)."""
        return self.counts(self.authors, self.authors.max(initial=0) + 1)


def spans(starts: Numbers, sizes: Numbers) -> Numbers:
    """Return the ranges that have these starts and sizes, end to end."""
    return np.asarray(np.arange(sizes.sum()) + np.repeat(starts + sizes - sizes.cumsum(), sizes))


def holders(table: csr_array) -> Numbers:
    """Count the rows that have each column."""
    return np.bincount(table.indices, minlength=table.shape[1])

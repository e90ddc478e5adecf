"""The text view: which words each node uses, weighted by their rarity."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from isogloss.stats.sparse import scale_rows, with_values
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.evidence import Evidence
from isogloss.tasks.locate.paper.nodes import Nodes
from isogloss.tasks.locate.problem import Rows

MAX_WORDS = 50_000
# The paper also drops any word of over 20% of authors. That is a stop list for every language,
# but among a few towns it would take the local words too, so only the very commonest go.
_STOP_SHARE = 0.2
_STOP_WORDS = 0.05  # of the vocabulary, at most


@dataclass(frozen=True)
class Tfidf:
    columns: NDArray[np.int32]  # (words,) in `Evidence.words`
    rarity: Floats  # (words,)

    def __len__(self) -> int:
        return len(self.columns)

    @classmethod
    def fit(cls, evidence: Evidence, rows: Rows, min_authors: int) -> "Tfidf":
        """Keep the words of at least `min_authors` of the rows' authors."""
        groups = np.full(len(evidence), -1)
        authors, groups[rows] = np.unique(evidence.owners[rows], return_inverse=True)
        used = evidence.words.unite(groups, len(authors)).columns
        users = np.bincount(used, minlength=evidence.words.width)
        kept = np.flatnonzero(users >= min_authors)
        kept = kept[np.argsort(-users[kept], kind="stable")]
        common = min((users[kept] > _STOP_SHARE * len(authors)).sum(), int(_STOP_WORDS * len(kept)))
        kept = kept[common : common + MAX_WORDS]
        rarity = np.log((1 + len(authors)) / (1 + users[kept])) + 1
        return cls(kept.astype(np.int32), rarity.astype(np.float32))

    def transform(self, nodes: Nodes) -> csr_array:
        """Return rows of length 1, or empty, shape (nodes, words). A word counts once in each."""
        words = nodes.problem.evidence.words
        numbers = np.full(words.width, -1, np.int32)
        numbers[self.columns] = np.arange(len(self))
        rows = words.take(np.arange(nodes.rows), numbers, len(self))
        silent = csr_array((nodes.first_contact - nodes.rows, len(self)), dtype=np.float32)
        present = csr_array(vstack([rows, silent, nodes.pooling @ rows]))
        weighted = with_values(present, self.rarity[present.indices])
        return scale_rows(weighted, (weighted.power(2).sum(axis=1) + 1e-12) ** -0.5)

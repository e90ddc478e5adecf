"""One split of a collection, on which every topic method is fitted and scored."""

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.compare.splits import Split
from isogloss.compare.topics import measures
from isogloss.errors import IsoglossError
from isogloss.places.atlas import load_atlas
from isogloss.posts import Posts
from isogloss.stats.metrics import Z_90
from isogloss.stats.splits import draws
from isogloss.tasks.topics import TopicFinding, Topics
from isogloss.tasks.topics.association import association
from isogloss.tasks.topics.finding import authors_needed, too_few_words
from isogloss.tasks.topics.methods.factors import word_vectors
from isogloss.tasks.topics.sample import Sample
from isogloss.tasks.topics.templates import without_near_duplicates
from isogloss.tasks.topics.vocabulary import Vocabulary
from isogloss.tasks.topics.word_choice import WordChoice
from isogloss.text.tokens import tokenize

MIN_HELD_OUT = 20  # posts
_WIDTH = 100
_GROUPS = 40


class Trial:
    def __init__(
        self,
        posts: Posts,
        split: Split,
        timezone: str,
        label_column: str | None,
        embedder: Callable[[pl.Series], NDArray[Any]] | None,
    ) -> None:
        self.timezone, self.label_column, self.embedder = timezone, label_column, embedder
        sample = Sample.of(posts, [name for name in (label_column, split.column) if name])
        kept, is_test = split.mark(Posts.of(sample.posts))
        table = kept.table.collect()
        if is_test is None:
            is_test = table["author"].is_in(split.draw(table["author"].unique()).implode())
        train, test = table.filter(~is_test), table.filter(is_test)
        # A held-out post that copies another, on either side, would reward learning by heart.
        is_original = without_near_duplicates(tokenize(pl.concat([train["text"], test["text"]])))
        self.train, self.test = Posts.of(train), test.filter(is_original[train.height :])
        if self.test.height < MIN_HELD_OUT or self.test["author"].n_unique() < 5:
            raise IsoglossError(
                f"Only {self.test.height} held-out posts are not copies of others, and scoring "
                f"topics needs {MIN_HELD_OUT}, by 5 authors. Give more posts, by more authors."
            )
        self.tokens, self.seed = tokenize(self.test["text"]), split.seed
        self.min_authors = authors_needed(posts.count, shared=False)
        self._prepared: dict[WordChoice, tuple[Sample, Vocabulary, csr_array, NDArray[Any]]] = {}

    def score(self, finding: TopicFinding) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Return the metrics, and each topic's words and NPMI."""
        sample, vocabulary, presence, vectors = self._prepare(finding.start.choice)
        if finding.discovers:
            found = finding.fit_sample(sample, vocabulary, self.timezone, self.min_authors)
        else:
            found = Topics(finding.start, vocabulary, sample, self.min_authors)
        tops = [topic.words[: measures.TOP_WORDS] for topic in found.model.topics] if found else []
        is_scored = [len(words) == measures.TOP_WORDS for words in tops]
        if found is None or not any(is_scored):
            raise too_few_words(self.train.count, self.min_authors)
        words = np.array([top for top, scored in zip(tops, is_scored, strict=True) if scored])
        # A saved model's word that these posts lack goes to the last column, which is empty.
        column = {word: number for number, word in enumerate(vocabulary.words)}
        leaders = np.array([[column.get(word, len(column)) for word in top] for top in words])
        coherence, distinct = measures.Coherence(leaders, presence), measures.distinct_share(words)

        assigned = found.assign(self.tokens)
        others = {
            "distinct_words": distinct,
            "irbo": measures.inverted_overlap(words),
            "embedding_coherence": measures.embedding_coherence(vectors[leaders]),
            "external_embedding_coherence": self._external_coherence(words),
            "assigned": assigned.count() / len(assigned),
            "label_agreement": self._label_agreement(assigned),
        }
        exact = pl.DataFrame({"metric": list(others), "value": list(others.values())}).drop_nulls()
        npmi = self._with_interval(coherence)
        rows = [("npmi", *npmi), ("quality", *(npmi * distinct))]
        sampled = pl.DataFrame(rows, ["metric", "value", "low", "high"], orient="row")
        by_topic = found.words().filter(is_scored).with_columns(npmi=coherence.by_topic())
        return pl.concat([sampled, exact], how="diagonal"), by_topic

    def _with_interval(self, coherence: measures.Coherence) -> NDArray[np.float64]:
        """NPMI and the ends of a 90% interval, by leaving out each group of authors in turn.

        The bootstrap will not do: a resample loses many rare pairs, and always scores far lower.
        """
        groups = (draws(self.test["author"], self.seed) * _GROUPS).astype(int)
        without = [coherence.by_pair(groups != n).mean() for n in np.unique(groups)]
        error = np.sqrt((len(without) - 1) * np.var(without))
        return np.asarray(coherence.by_topic().mean() + Z_90 * error * np.array([0, -1, 1]))

    def _prepare(self, choice: WordChoice) -> tuple[Sample, Vocabulary, csr_array, NDArray[Any]]:
        if choice not in self._prepared:
            extra = [self.label_column] if self.label_column else []
            sample = Sample.of(self.train, extra, paper=choice.paper)
            vocabulary = choice.vocabulary(sample, load_atlas(), self.min_authors)
            presence = vocabulary.presence(self.tokens)
            presence.resize((len(self.tokens), len(vocabulary) + 1))
            company = association(presence, np.ones(len(self.tokens), np.float32))
            self._prepared[choice] = sample, vocabulary, presence, word_vectors(company, _WIDTH)
        return self._prepared[choice]

    def _external_coherence(self, words: NDArray[Any]) -> float | None:
        if self.embedder is None:
            return None
        vectors = self.embedder(pl.Series(words.ravel()))
        return measures.embedding_coherence(vectors.reshape(*words.shape, -1))

    def _label_agreement(self, assigned: pl.Series) -> float | None:
        if not self.label_column:
            return None
        labels = self.test[self.label_column].cast(str).str.strip_chars().replace("", None)
        pairs = pl.DataFrame({"label": labels, "topic": assigned.fill_null(-1)}).drop_nulls()
        return measures.agreement(*(side.to_numpy() for side in pairs)) if pairs.height else None

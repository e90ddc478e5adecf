"""What a collection talks about: topics learned from a sample, then given to every post."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.errors import IsoglossError, check_choice
from isogloss.places.atlas import Atlas
from isogloss.places.mentions import find_mentions
from isogloss.posts import Posts
from isogloss.stats.splits import draws
from isogloss.tasks.topics.cooccurrence import CooccurrenceTopics
from isogloss.tasks.topics.templates import post_weights
from isogloss.tasks.topics.vocabulary import Vocabulary, choose_vocabulary
from isogloss.text.tokens import Tokens, tokenize

SAMPLE_POSTS = 60_000
MAX_TOPICS = 200
WORDS_SHOWN = 12
MIN_WORDS = 10
WORDS_SCHEMA = pl.Schema({"topic": pl.Int32(), "words": pl.String()})


class TopicMethod(Protocol):
    relevance: NDArray[np.float32]  # (words, topics): how well each word names each topic

    def __init__(self, *, topics: int, merge_alike: bool, seed: int) -> None: ...

    def fit(self, presence: csr_array, weights: NDArray[np.float32]) -> Self: ...

    def assign(self, presence: csr_array) -> NDArray[np.int32]: ...


METHODS: dict[str, type[TopicMethod]] = {"cooccurrence": CooccurrenceTopics}


@dataclass(frozen=True)
class Topics:
    vocabulary: Vocabulary
    method: TopicMethod

    def assign(self, tokens: Tokens) -> pl.Series:
        """Return each post's topic; null for a post with none of the vocabulary's words."""
        return pl.Series("topic", self.method.assign(self.vocabulary.presence(tokens))).replace(
            -1, None
        )

    def words(self) -> pl.DataFrame:
        """Return `topic` and `words`, which are joined by spaces with the most telling first."""
        ranked = np.argsort(-self.method.relevance.T, axis=1, kind="stable")[:, :WORDS_SHOWN]
        joined = [" ".join(self.vocabulary.words[word] for word in row) for row in ranked]
        return pl.DataFrame({"topic": range(len(joined)), "words": joined}, WORDS_SCHEMA)


def check_topic_options(topics: int | None, method: str = "cooccurrence") -> None:
    check_choice("--method", method, METHODS)
    if topics is not None and not 1 <= topics <= MAX_TOPICS:
        raise IsoglossError(f"--topics {topics}: out of range. Give 1 to {MAX_TOPICS}.")


def discover_topics(
    posts: Posts,
    atlas: Atlas,
    *,
    min_authors: int,
    topics: int | None = None,
    method: str = "cooccurrence",
    seed: int = 0,
) -> Topics | None:
    """Learn topics, or return None where too few words have `min_authors` users.

    Without `topics`, the number grows with the collection up to 20, and alike topics are merged.
    """
    sample = _sample(posts, seed)
    tokens = tokenize(sample["text"])
    vocabulary = choose_vocabulary(tokens, sample, _in_place_name(tokens, atlas), min_authors)
    if len(vocabulary) < MIN_WORDS:
        return None
    count = topics or int(np.clip(np.sqrt(sample.height) / 6, 4, 20))
    learner = METHODS[method](topics=count, merge_alike=topics is None, seed=seed)
    weights = post_weights(tokens, sample["author"])
    return Topics(vocabulary, learner.fit(vocabulary.presence(tokens), weights))


def _sample(posts: Posts, seed: int) -> pl.DataFrame:
    """Draw by post, since the weights already hold back prolific authors."""
    rate = SAMPLE_POSTS / max(posts.count, 1)
    batches = posts.batches(["id", "author", "lang", "text"])
    return pl.concat(batch.filter(draws(batch["id"], seed) < rate) for batch in batches)


def _in_place_name(tokens: Tokens, atlas: Atlas) -> NDArray[np.bool_]:
    mentions = (
        find_mentions(tokens, atlas)
        .group_by("row", "mention", "length")
        .agg(pl.sum("weight"))
        .filter(pl.col("weight") > 0.3)
    )
    covered = mentions.select(
        pl.int_ranges("mention", pl.col("mention") + pl.col("length")).explode()
    )
    inside = np.zeros(len(tokens.hashes), np.bool_)
    inside[covered.to_series().drop_nulls().to_numpy()] = True
    return inside

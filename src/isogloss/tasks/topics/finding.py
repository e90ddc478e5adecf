"""From the user's choices to the topics of a collection."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import numpy as np
import polars as pl

from isogloss.classify.presets import PRESETS
from isogloss.errors import IsoglossError, check_choice, warn
from isogloss.methods import Settings, checked_settings, default_settings, load_method, method_names
from isogloss.output import StrPath
from isogloss.places.atlas import Atlas
from isogloss.posts import Posts
from isogloss.privacy import MIN_AUTHORS
from isogloss.stats.splits import check_seed
from isogloss.tasks.topics.keyword_file import Keywords, read_keywords
from isogloss.tasks.topics.keywords import KeywordLayer
from isogloss.tasks.topics.layers import LearnedLayer
from isogloss.tasks.topics.methods import DEFAULT_METHOD, METHODS
from isogloss.tasks.topics.methods.base import Documents, TopicMethod
from isogloss.tasks.topics.naming import MIN_WORDS, found_topics, named_topics
from isogloss.tasks.topics.new_themes import with_new_themes
from isogloss.tasks.topics.sample import Sample
from isogloss.tasks.topics.saving import load_topics
from isogloss.tasks.topics.topics import TopicModel, Topics
from isogloss.tasks.topics.vocabulary import Vocabulary
from isogloss.tasks.topics.word_choice import WordChoice
from isogloss.text.tokens import tokenize

MAX_TOPICS = 200
_SMALL_COLLECTION = 2000  # posts


class TopicFinding:
    """The user's choices, checked before any long work.

    `prefix` goes before method, setting, model and preset in messages: "topic-" for --topic-model.
    """

    def __init__(
        self,
        *,
        topics: int | None = None,
        method: str | None = None,
        setting: Settings = None,
        model: StrPath | None = None,
        keywords: Keywords | None = None,
        preset: str | None = None,
        ignore: str | Sequence[str] | None = None,
        profanity: bool = False,
        label_column: str | None = None,
        seed: int = 0,
        prefix: str = "",
    ) -> None:
        check_seed(seed)
        if topics is not None and not 1 <= topics <= MAX_TOPICS:
            raise IsoglossError(f"--topics {topics}: out of range. Give 1 to {MAX_TOPICS}.")
        if preset:
            check_choice(f"--{prefix}preset", preset, PRESETS)
        learning = {"topics": topics, f"{prefix}method": method, f"{prefix}setting": setting}
        learning |= {"label-column": label_column}
        wording = {f"{prefix}preset": preset, "ignore": ignore, "profanity": profanity}
        if model and (given := [name for name, value in (learning | wording).items() if value]):
            raise IsoglossError(
                f"--{given[0]}: a saved model has settled this. Leave it out, or --{prefix}model."
            )
        self.topics, self.seed, self.label_column = topics, seed, label_column
        self.columns = [label_column] if label_column else []  # to read beside the post table's
        self.discovers = not model and (keywords is None or any(learning.values()))
        self.name = method or DEFAULT_METHOD
        self.kind: type[TopicMethod] = load_method(self.name, METHODS, f"--{prefix}method")
        self.defaults = default_settings(self.kind, TopicMethod)
        if setting and not self.defaults:
            raise IsoglossError(f"--{prefix}setting: {self.name} has no settings. Leave it out.")
        if label_column and not self.kind.READS_LABELS:
            raise IsoglossError(
                f"--label-column {label_column}: {self.name} learns from no labels. Leave it out, "
                f"or give --{prefix}method sntm."
            )
        self.settings = checked_settings(self.defaults, setting, f"--{prefix}setting")
        self.settings |= self.kind(topics=topics, **self.settings).prepare()
        choice = WordChoice(
            tuple(filter(None, method_names(ignore))), profanity, paper=preset == "paper"
        )
        self.start = load_topics(model) if model else TopicModel(choice)
        self.keywords = None if keywords is None else KeywordLayer(read_keywords(keywords))
        for topic in self.start.topics:
            if self.keywords and topic.name in self.keywords.lists:
                raise IsoglossError(
                    f"--keywords: the model already has {topic.name}. Leave it out."
                )

    def fit(
        self, posts: Posts, atlas: Atlas, timezone: str = "UTC", *, min_authors: int = MIN_AUTHORS
    ) -> Topics | None:
        """Return None where too few words have `min_authors` users to make any topic."""
        choice = self.start.choice
        sample = Sample.of(posts, self.columns, paper=choice.paper)
        vocabulary = choice.vocabulary(sample, atlas, min_authors)
        return self.fit_sample(sample, vocabulary, timezone, min_authors)

    def with_topics(self, count: int) -> "TopicFinding":
        other = copy(self)
        other.topics = count
        return other

    def fit_sample(
        self, sample: Sample, vocabulary: Vocabulary, timezone: str, min_authors: int
    ) -> Topics | None:
        label = pl.col(self.label_column) if self.label_column else pl.lit(None, pl.String)
        table = sample.posts.select(
            "text",
            "author",
            sample.days(timezone),
            weight=sample.weights,
            label=label.cast(str).str.strip_chars().replace("", None),
        )
        model, documents = self.start, vocabulary.documents(sample.tokens, table)
        if model.choice.searched is None:
            # A later week's leading story must not be taken for what was searched for.
            model = replace(model, choice=replace(model.choice, searched=vocabulary.searched))
        unclaimed = np.ones(len(documents), np.bool_)
        if self.keywords:
            written = tokenize(table["text"])  # a keyword may be an address
            self.keywords.warn_of_unmet(written)
            groups = self.keywords.assign(written)
            described = named_topics(
                self.keywords.lists, groups, documents, vocabulary, min_authors
            )
            model, unclaimed = model.plus(self.keywords, described), groups < 0
        if self.discovers:
            model = self._discover(model, documents.take(unclaimed), vocabulary)
        elif model.learned and len(vocabulary):
            model = with_new_themes(model, vocabulary, documents, sample.tokens)
        if not model.topics:
            return None
        return Topics(model, vocabulary.without_places(), sample, min_authors)

    def _discover(
        self, model: TopicModel, documents: Documents, vocabulary: Vocabulary
    ) -> TopicModel:
        kept = (documents.shares > 0) & (self.kind.READS_PLACES | ~vocabulary.is_place)
        if (kept & ~vocabulary.is_place).sum() < MIN_WORDS:
            if model.topics:
                warn("The posts without keywords share too few words to make topics of their own.")
            return model
        vocabulary = vocabulary.keeping(kept)
        documents = Documents(documents.counts[:, kept], documents.table, vocabulary.is_place)
        learner = self.kind(topics=self.topics, seed=self.seed, **self.settings)
        learner.fit(documents.take(documents.has_words))
        topics = found_topics(
            learner.word_weights, learner.assign(documents), documents, vocabulary
        )
        layer = LearnedLayer(
            len(topics),
            self.name,
            self.settings,
            learner,
            vocabulary,
            documents.shares,
            len(documents),
        )
        return model.plus(layer, topics)


def authors_needed(posts: int, *, shared: bool) -> int:
    """Where the output is row-level anyway, a small collection may use its rarer words."""
    return MIN_AUTHORS if shared or posts >= _SMALL_COLLECTION else 2


def too_few_words(posts: int, min_authors: int) -> IsoglossError:
    return IsoglossError(
        f"{posts:,} posts have fewer than {MIN_WORDS} words that {min_authors} authors share, "
        "which is too few for topics. Give more posts, by more authors."
    )

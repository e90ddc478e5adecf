"""What a collection talks about: topics learned from a sample, then given to every post."""

from isogloss.places.atlas import Atlas
from isogloss.posts import Posts
from isogloss.tasks.topics.finding import TopicFinding
from isogloss.tasks.topics.topics import WORDS_SCHEMA, Topics

__all__ = ["WORDS_SCHEMA", "TopicFinding", "Topics"]


def check_topic_options(topics: int | None) -> None:
    TopicFinding(topics=topics)


def discover_topics(
    posts: Posts, atlas: Atlas, *, min_authors: int, topics: int | None = None, seed: int = 0
) -> Topics | None:
    return TopicFinding(topics=topics, seed=seed).fit(posts, atlas, min_authors=min_authors)

"""What a collection talks about: topics learned from a sample, then given to every post."""

from isogloss.tasks.topics.finding import TopicFinding
from isogloss.tasks.topics.topics import WORDS_SCHEMA, Topics

__all__ = ["WORDS_SCHEMA", "TopicFinding", "Topics"]

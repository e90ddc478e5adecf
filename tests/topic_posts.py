"""Made-up posts whose themes are known."""

from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
from tiny_bert import save_tiny_bert

from isogloss.synthetic import TOPICS

MONDAY = datetime(2024, 3, 4, 12, tzinfo=UTC)
THEMES = {name: TOPICS[name] for name in ("vaccines", "schools", "groceries", "transport")}
FLOODS = {"floods": TOPICS["floods"]}
ARABIC = {
    "health": "لقاح جرعة مستشفى طبيب مريض علاج عدوى صيدلية ممرضة فحص إصابة مناعة",
    "school": "مدرسة معلم طالب امتحان درس جامعة واجب منهج صفوف كتاب شهادة تعليم",
}


def make_posts(themes=THEMES, count=1200, *, weeks=range(4), fillers="the and with for", seed=0):
    """Each post has five of its theme's words and two fillers, and an author of its own."""
    random, names, rows = np.random.default_rng(seed), list(themes), []
    for number in range(count):
        theme = names[number % len(names)]
        words = [
            *random.choice(themes[theme].split(), 5, replace=False),
            *random.choice(fillers.split(), 2),
        ]
        day = 7 * int(random.choice(weeks)) + int(random.integers(7))
        key, text = f"{seed}-{number}", " ".join(random.permutation(words))
        rows.append((key, f"a{key}", MONDAY + timedelta(days=day), text, theme))
    return pl.DataFrame(rows, ["id", "author", "created_at", "text", "theme"], orient="row")


def agreement(found, posts):
    """The share of posts that are in their theme's main topic, which no other theme may have."""
    pairs = posts.join(found.posts, on="id").drop_nulls("topic").group_by("theme", "topic").len()
    mains = pairs.sort("len").unique("theme", keep="last").unique("topic")
    return mains["len"].sum() / posts.height


def shown_words(found):
    return set(" ".join(found.topics["words"]).split())


def topic_with(found, word):
    return found.topics.filter(pl.col("words").str.split(" ").list.contains(word))["topic"].item()


def tiny_embeddings(folder):
    """Save a sentence-transformers model with random weights, and return its path."""
    return str(save_tiny_bert(folder, " ".join(TOPICS.values()).split(), width=16))

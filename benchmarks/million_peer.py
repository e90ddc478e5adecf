"""The main job with the stack that analysts assemble today.

python benchmarks/million_peer.py OUTPUT_FOLDER TWEETS.jsonl...

This file runs in the peers' own Python 3.11, so it imports nothing of isogloss. It does what a
careful user would to save time: it keeps only the fields that it needs, asks Carmen once for each
author and not for each post, and fits both models on samples.
"""

import json
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import carmen
import pandas as pd
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

TOPICS, TOPIC_POSTS, TOPIC_WORDS = 20, 60_000, 4_000  # as isogloss has them
REGIONS, TRAINING_AUTHORS = 100, 20_000
VADER_THRESHOLD = 0.05


def tweets(paths: list[str]) -> Iterator[dict]:
    for path in paths:
        with Path(path).open(encoding="utf-8") as file:
            yield from map(json.loads, file)


def read(paths: list[str]) -> tuple[pd.DataFrame, dict[str, dict]]:
    """Return the posts, and for each author what Carmen reads of their best post."""
    rows, clues = [], {}
    for tweet in tweets(paths):
        user, text = tweet["user"], tweet.get("full_text") or tweet["text"]
        rows.append((tweet["id_str"], user["id_str"], tweet["created_at"], text, tweet["lang"]))
        if user["id_str"] not in clues or tweet["coordinates"] or tweet["place"]:
            clue = {name: tweet[name] for name in ("coordinates", "place")}
            clues[user["id_str"]] = clue | {"user": {"location": user["location"]}}
    posts = pd.DataFrame(rows, columns=["id", "author", "created_at", "text", "lang"])
    posts["created_at"] = pd.to_datetime(posts["created_at"], format="%a %b %d %H:%M:%S +0000 %Y")
    return posts.drop_duplicates("id"), clues


def resolve(clues: dict[str, dict]) -> pd.DataFrame:
    """Return the authors whom Carmen puts in a first-level region."""
    resolver = carmen.get_resolver()
    resolver.load_locations()
    found = ((author, resolver.resolve_tweet(clue)) for author, clue in clues.items())
    places = ((author, answer[1]) for author, answer in found if answer and answer[1].state)
    rows = [(a, f"{p.country}/{p.state}", p.latitude, p.longitude) for a, p in places]
    return pd.DataFrame(rows, columns=["author", "region", "lat", "lon"]).set_index("author")


def locate(posts: pd.DataFrame, placed: pd.DataFrame) -> pd.DataFrame:
    """Give the other authors a region from their text, and its placed authors' commonest point."""
    documents = posts.groupby("author")["text"].agg(" ".join)
    common = placed[placed["region"].isin(placed["region"].value_counts().index[:REGIONS])]
    train = common.sample(min(TRAINING_AUTHORS, len(common)), random_state=0)
    words = TfidfVectorizer(min_df=3, sublinear_tf=True)
    svm = LinearSVC(random_state=0).fit(
        words.fit_transform(documents[train.index]), train["region"]
    )
    rest = documents.drop(placed.index)
    guessed = pd.DataFrame({"region": svm.predict(words.transform(rest))}, index=rest.index)
    points = common.value_counts().reset_index().drop_duplicates("region").set_index("region")
    return pd.concat([placed, guessed.join(points[["lat", "lon"]], on="region")])


def sentiment(posts: pd.DataFrame) -> pd.Series:
    vader = SentimentIntensityAnalyzer()
    english = posts.loc[posts["lang"] == "en", "text"]
    return english.map(lambda text: vader.polarity_scores(text)["compound"])


def topics(texts: pd.Series) -> tuple[pd.Series, pd.DataFrame]:
    words = TfidfVectorizer(max_features=TOPIC_WORDS, stop_words="english")
    sample = texts.sample(min(TOPIC_POSTS, len(texts)), random_state=0)
    model = NMF(TOPICS, init="nndsvda", random_state=0).fit(words.fit_transform(sample))
    best = words.get_feature_names_out()[(-model.components_).argsort()[:, :12]]
    assigned = pd.Series(model.transform(words.transform(texts)).argmax(axis=1), texts.index)
    return assigned, pd.DataFrame({"words": [" ".join(row) for row in best]})


def main(output: Path, paths: list[str]) -> None:
    posts, clues = read(paths)
    authors = locate(posts, resolve(clues))
    posts["topic"], topic_words = topics(posts["text"])
    posts["mood"] = sentiment(posts)
    scored = posts["mood"].notna()
    posts["positive"] = (posts["mood"] >= VADER_THRESHOLD).astype(float).where(scored)
    posts["negative"] = (posts["mood"] <= -VADER_THRESHOLD).astype(float).where(scored)
    posts["region"] = posts["author"].map(authors["region"])
    posts["week"] = posts["created_at"].dt.to_period("W")
    table = posts.groupby(["region", "week", "topic"]).agg(
        posts=("id", "size"),
        authors=("author", "nunique"),
        positive=("positive", "mean"),
        negative=("negative", "mean"),
    )
    output.mkdir(exist_ok=True)
    table.to_csv(output / "estimates.csv")
    topic_words.to_csv(output / "topics.csv")
    authors.to_csv(output / "authors.csv")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(Path(sys.argv[1]), sys.argv[2:])

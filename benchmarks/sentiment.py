"""The bundled sentiment model beside VADER, on TweetEval's test split.

python benchmarks/sentiment.py DATA
"""

import os
import sys
import time
from pathlib import Path

import numpy as np
import polars as pl
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import isogloss
from isogloss.stats.metrics import macro_recall


def with_vader(texts: pl.Series) -> np.ndarray:
    vader = SentimentIntensityAnalyzer()
    scores = np.array([vader.polarity_scores(text)["compound"] for text in texts])
    return np.select([scores >= 0.05, scores <= -0.05], ["positive", "negative"], "neutral")


def with_isogloss(texts: pl.Series) -> np.ndarray:
    """A post that is taken for another language, and so left unscored, counts as wrong."""
    return isogloss.sentiment(texts.to_frame())["sentiment"].fill_null("none").to_numpy()


def main() -> None:
    data = Path(sys.argv[1] if len(sys.argv) > 1 else os.environ["ISOGLOSS_DATA"])
    test = pl.read_parquet(data / "sentiment" / "tweeteval.parquet").filter(split="test")
    others = pl.read_parquet(data / "sentiment" / "sentiment140.parquet")["text"]
    print("| method | macro-recall | posts a second |\n|---|---|---|")
    for name, score in {"isogloss": with_isogloss, "vaderSentiment": with_vader}.items():
        recall = macro_recall(test["label"].to_numpy(), score(test["text"]))
        start = time.perf_counter()
        score(others)
        print(
            f"| {name} | {100 * recall:.1f} | {len(others) / (time.perf_counter() - start):,.0f} |"
        )


if __name__ == "__main__":
    main()

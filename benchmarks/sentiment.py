"""The bundled sentiment models beside their peers, on test splits.

python benchmarks/sentiment.py DATA [accuracy] [crisis] [sizes] [speed]
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from classify_timing import print_speeds
from common import print_header, run_parts
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import isogloss
from isogloss.stats.metrics import calibration_error, macro_recall

CRISIS_CHECK = Path(__file__).with_name("crisis_check.csv")


def with_vader(texts: pl.Series) -> np.ndarray:
    vader = SentimentIntensityAnalyzer()
    scores = np.array([vader.polarity_scores(text)["compound"] for text in texts])
    return np.select([scores >= 0.05, scores <= -0.05], ["positive", "negative"], "neutral")


def with_svm(train: pl.DataFrame, texts: pl.Series) -> np.ndarray:
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    svm = make_pipeline(grams, LinearSVC(class_weight="balanced", random_state=0))
    return svm.fit(train["text"], train["label"]).predict(texts)


def with_isogloss(texts: pl.Series, model: str | None = None) -> pl.DataFrame:
    """A post that is taken for another language, and so left unscored, counts as wrong."""
    table = isogloss.sentiment(texts.to_frame("text"), model=model)
    confidence = pl.max_horizontal("^p_.*$").fill_null(0)
    return table.select(answer=pl.col("sentiment").fill_null("none"), confidence=confidence)


def recall(test: pl.DataFrame, answers: np.ndarray | pl.Series) -> str:
    return f"{100 * macro_recall(test['label'].to_numpy(), np.asarray(answers)):.1f}"


def accuracy(data: Path) -> None:
    english = pl.read_parquet(data / "sentiment/tweeteval.parquet").filter(split="test")
    arabic = pl.read_parquet(data / "arabic/arsarcasm_v2.parquet").with_columns(label="sentiment")
    train, arabic = arabic.filter(split="train"), arabic.filter(split="test")
    print_header("set", "method", "macro-recall", "calibration error", "unscored")
    for name, test, peer, answers in (
        ("TweetEval", english, "vaderSentiment", with_vader(english["text"])),
        ("ArSarcasm-v2", arabic, "character SVM", with_svm(train, arabic["text"])),
    ):
        ours = with_isogloss(test["text"])
        right = (ours["answer"] == test["label"]).to_numpy()
        error = calibration_error(ours["confidence"].to_numpy(), right)
        unscored = (ours["answer"] == "none").mean()
        figures = f"{recall(test, ours['answer'])} | {error:.3f} | {unscored:.1%}"
        print(f"| {name} | isogloss | {figures} |\n| | {peer} | {recall(test, answers)} | | |")


def crisis(_: Path) -> None:
    check = pl.read_csv(CRISIS_CHECK)
    check = check.with_columns(
        isogloss=with_isogloss(check["text"])["answer"], vader=with_vader(check["text"])
    )
    print_header(
        "wording", "posts", "read as positive: isogloss", "VADER", "as labelled: isogloss", "VADER"
    )
    for (kind,), rows in check.group_by("kind", maintain_order=True):
        answers = rows["isogloss"], rows["vader"]
        counts = [
            (each == wanted).sum() for wanted in ("positive", rows["label"]) for each in answers
        ]
        print(f"| {kind} | {len(rows)} | {' | '.join(map(str, counts))} |")


def sizes(data: Path) -> None:
    """The default method on a user's own labels, of which `train` keeps some back."""
    table = pl.read_parquet(data / "sentiment/tweeteval.parquet")
    test = table.filter(split="test")
    print_header("labelled posts", "linear", "character SVM")
    for size in (200, 2_000, 20_000):
        train = table.filter(split="train").sample(size, seed=0).select("text", "label")
        with TemporaryDirectory() as folder:
            isogloss.train("sentiment", train, output=folder, label_column="label")
            ours = with_isogloss(test["text"], folder)["answer"]
        print(
            f"| {size:,} | {recall(test, ours)} | {recall(test, with_svm(train, test['text']))} |"
        )


def speed(data: Path) -> None:
    posts = pl.read_parquet(data / "sentiment/sentiment140.parquet")["text"]
    print_speeds({"isogloss": (with_isogloss, posts), "vaderSentiment": (with_vader, posts)})


if __name__ == "__main__":
    run_parts(__doc__, accuracy, crisis, sizes, speed)

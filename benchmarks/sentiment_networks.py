"""The VADER-informed network beside the plain LSTM, VADER and ULMFiT, by the number of labels.

python benchmarks/sentiment_networks.py DATA FOLDER [METHOD ...]

Resumes from FOLDER. The training posts that a run has no labels for are its unlabelled text, so the
vocabulary is the same at every size. The paper's three sets get its preprocessing and two classes.
"""

import sys
from itertools import product
from pathlib import Path

import polars as pl
from common import print_table
from network_runs import Results, spread, training_of, tweeteval

from isogloss.classify.model import TextModel

SIZES = ("2,000", "10,000", "all")
SEEDS = {"vader": 1, "lstm": 3, "inn": 3, "ulmfit": 1}
MEASURES = ["accuracy", "precision", "recall", "F1", "kappa", "AUC"]
DEV_POSTS = 2000


def covid19senti(data: Path) -> pl.DataFrame:
    """The paper folds five classes into two without saying how. Here neutral posts are left out."""
    files = {
        split: data / "covid19senti" / f"Corona_NLP_{split}.csv" for split in ("train", "test")
    }
    return pl.concat(
        pl.read_csv(path, encoding="latin-1").select(
            text="OriginalTweet",
            label=pl.col("Sentiment").str.to_lowercase().str.strip_prefix("extremely "),
            split=pl.lit(split),
        )
        for split, path in files.items()
    ).filter(pl.col("label") != "neutral")


def with_dev(posts: pl.DataFrame) -> pl.DataFrame:
    train = posts.filter(split="train").sample(fraction=1, shuffle=True, seed=0)
    dev = train.head(DEV_POSTS).with_columns(split=pl.lit("dev"))
    return pl.concat([train.slice(DEV_POSTS), dev, posts.filter(split="test")])


def data_sets(data: Path) -> dict[str, pl.DataFrame]:
    general = pl.read_parquet(data / "sentiment" / "generalsenti.parquet")
    sentiment140 = pl.read_parquet(data / "sentiment" / "sentiment140.parquet")
    return {
        "TweetEval": tweeteval(data),
        "COVID19Senti (circular)": with_dev(covid19senti(data)),
        "GeneralSenti": general.with_columns(
            pl.col("label").replace({"0": "positive", "1": "negative"})
        ),
        "Sentiment140": with_dev(sentiment140.filter(pl.col("label") != "neutral")),
    }


def run_all(
    sets: dict[str, pl.DataFrame], folder: Path, results: Results, methods: list[str]
) -> None:
    for size, method, (name, posts) in product(SIZES, methods, sets.items()):
        for seed in range(SEEDS[method]):
            run = {"set": name, "size": size, "method": method, "seed": seed}
            if results.has(run):
                continue
            train = posts.filter(split="train").sample(fraction=1, shuffle=True, seed=seed)
            rows = len(train) if size == "all" else int(size.replace(",", ""))
            training = training_of(
                train.head(rows),
                posts.filter(split="dev"),
                sorted(posts["label"].unique()),
                unlabelled=train["text"].slice(rows),
                # ULMFiT's language model is the same at every size, and is found again here.
                checkpoint=folder if method == "ulmfit" else None,
            )
            preset = None if name == "TweetEval" else "paper"
            model = TextModel(method, preset=preset, priors="equal", seed=seed)
            results.add(run, model, training, posts.filter(split="test"))


def report(runs: pl.DataFrame, names: list[str]) -> None:
    def found(name: str, size: str, method: str) -> pl.DataFrame:
        return runs.filter(set=name, size=size, method=method).sort("seed")

    rows = []
    for name, size in product(names, SIZES):
        pairs = found(name, size, "inn").join(found(name, size, "lstm"), on="seed")
        gain = spread(pairs["recall"] - pairs["recall_right"], sign="+")
        rows.append([name, size, *(spread(found(name, size, m)["recall"]) for m in SEEDS), gain])
    print("Macro-recall on test\n")
    print_table(["set", "labels", *SEEDS, "inn minus lstm"], rows)
    print("The paper's Table 2, with all labels\n")
    print_table(
        ["set", "method", *MEASURES],
        (
            [name, method, *(spread(found(name, "all", method)[each]) for each in MEASURES)]
            for name, method in product(names, SEEDS)
        ),
    )


def main() -> None:
    sets, folder = data_sets(Path(sys.argv[1])), Path(sys.argv[2])
    results = Results(folder / "sentiment_networks.jsonl")
    run_all(sets, folder, results, sys.argv[3:] or list(SEEDS))
    report(pl.DataFrame(results.rows()), list(sets))


if __name__ == "__main__":
    main()

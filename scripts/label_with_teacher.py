"""Have a fine-tuned transformer label English posts, for the bundled sentiment model to learn from.

python benchmarks/sentiment_encoder.py DATA FOLDER
python scripts/label_with_teacher.py DATA FOLDER

Writes FOLDER/soft.parquet, which grows part by part, and resumes from it. Its probabilities take
each class to be as common. No test split and no test author is read.
"""

import sys
from pathlib import Path

import polars as pl

import isogloss
from isogloss.classify.model import TextModel
from isogloss.model_folder import ModelFolder
from isogloss.output import staged_file
from isogloss.text.language import identify
from isogloss.text.tokens import tokenize

PART = 2000
MAX_CHARACTERS = 200  # longer posts cost more than they teach
MAX_AN_AUTHOR = 8  # so that feeds do not fill the sample
# How many to take without an emoji, and at most how many with one.
QUOTAS = {
    "stream2017": (9000, 8000),
    "geocov19": (5500, 3500),
    "covid19senti": (9000, 0),
    "crisislex": (5000, 500),
}


def sources(data: Path) -> dict[str, pl.DataFrame]:
    stream = isogloss.convert(data / "stream2017" / "tweets.jsonl.zst")
    crises = pl.read_parquet(data / "topics" / "crisislex_t26.parquet")
    return {
        "stream2017": stream.filter(lang="en"),
        "geocov19": pl.read_parquet(data / "geocov19" / "posts.parquet").filter(split="train"),
        "covid19senti": isogloss.convert(data / "covid19senti" / "Corona_NLP_train.csv"),
        "crisislex": crises.with_row_index("author"),
    }


def sample(name: str, posts: pl.DataFrame) -> pl.DataFrame:
    words = pl.col("text").str.replace_all(r"^RT |https?://\S+|@\w+:?", "").str.to_lowercase()
    posts = (
        posts.select("author", "text", words=words.str.replace_all(r"[\s\d]+", " "))
        .filter(pl.col("words").str.len_chars().is_between(12, MAX_CHARACTERS))
        .filter(pl.col("text").str.count_matches("[#@]") <= 4)
        .unique("words", keep="first", maintain_order=True)
        .sample(fraction=1, shuffle=True, seed=0)
        .filter(pl.int_range(pl.len()).over("author") < MAX_AN_AUTHOR)
    )
    posts = posts.filter(identify(posts["text"]) == "en")
    has_emoji = pl.col("text").str.contains(r"\p{Emoji_Presentation}|[☹☺❤]")
    plain, with_emoji = QUOTAS[name]
    chosen = [posts.filter(~has_emoji).head(plain), posts.filter(has_emoji).head(with_emoji)]
    author = pl.format("{}:{}", pl.lit(name), "author")
    return pl.concat(chosen).select("text", source=pl.lit(name), author=author)


def main() -> None:
    data, folder = map(Path, sys.argv[1:3])
    posts = pl.concat(sample(name, posts) for name, posts in sources(data).items())
    posts = posts.unique("text", keep="first", maintain_order=True)
    posts = posts.sample(fraction=1, shuffle=True, seed=0)
    teacher = TextModel.from_folder(ModelFolder.load(folder / "model", "sentiment"))
    target = folder / "soft.parquet"
    parts = [pl.read_parquet(target)] if target.exists() else []
    for part in posts.slice(sum(map(len, parts))).iter_slices(PART):
        chances = teacher.probabilities(tokenize(part["text"]))
        parts.append(
            part.hstack(
                pl.DataFrame(chances, [f"p_{name}" for name in teacher.classes], orient="row")
            )
        )
        with staged_file(target) as staged:
            pl.concat(parts).write_parquet(staged)
        print(f"{sum(map(len, parts)):,} of {len(posts):,}", file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()

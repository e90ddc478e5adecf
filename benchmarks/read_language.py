"""How often `identify` names the language of posts whose language is known.

python benchmarks/read_language.py [DATA_FOLDER]
"""

import os
import sys
import time
from pathlib import Path

import polars as pl

from isogloss.text.language import identify


def samples(data: Path) -> list[tuple[str, str, pl.Series]]:
    def texts(name: str, **where: str) -> pl.Series:
        return pl.read_parquet(data / f"{name}.parquet").filter(**where)["text"]

    english = texts("sentiment/tweeteval", split="test")
    words = english.str.replace_all(r"@\S+ ", "").str.split(" ")
    return [
        ("TweetEval", "en", english),
        ("TweetEval, first 3 words", "en", words.list.head(3).list.join(" ")),
        *(
            (f"XLM-T {code}", code, texts("sentiment/xlmt", split="test", lang=code))
            for code in ("fr", "de", "it", "pt", "es")
        ),
        ("ArSarcasm", "ar", texts("arabic/arsarcasm_v2", split="test")),
    ]


def main() -> None:
    data = Path(sys.argv[1] if len(sys.argv) > 1 else os.environ["ISOGLOSS_DATA"])
    print(f"{'posts':26}{'count':>7}{'right':>8}{'unknown':>8}{'wrong':>8}{'posts/s':>9}")
    for name, code, texts in samples(data):
        start = time.perf_counter()
        found = identify(texts)
        rate = len(texts) / (time.perf_counter() - start)
        counts = (found == code).sum(), found.null_count(), (found != code).sum()
        shares = "".join(f"{count / len(texts):8.1%}" for count in counts)
        print(f"{name:26}{len(texts):7}{shares}{rate:9.0f}")


if __name__ == "__main__":
    main()

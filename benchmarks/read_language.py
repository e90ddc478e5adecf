"""How often `identify` names the language of posts whose language is known.

python benchmarks/read_language.py [DATA_FOLDER]
"""

from pathlib import Path

import polars as pl
from common import data_parser, print_header, print_row, timed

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
    data = data_parser(__doc__).parse_args().data
    print_header("posts", "count", "right", "unknown", "wrong", "posts a second")
    for name, code, texts in samples(data):
        seconds, found = timed(identify, texts)
        counts = (found == code).sum(), found.null_count(), (found != code).sum()
        shares = (f"{count / len(texts):.1%}" for count in counts)
        print_row(name, len(texts), *shares, round(len(texts) / seconds))


if __name__ == "__main__":
    main()

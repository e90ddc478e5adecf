"""Every distinct real text in the data folder, with its author, profile and home where known."""

import gzip
from pathlib import Path

import polars as pl

from isogloss.read.files.stream import zstd
from isogloss.stats.splits import draws

_AUTHORLESS = {
    "en": (
        *("sentiment/tweeteval", "sentiment/sentiment140", "sentiment/generalsenti"),
        *("topics/crisislex_t26", "topics/east_asian_prejudice", "covid_au/posts"),
    ),
    "ar": tuple(
        f"arabic/{name}" for name in ("aoc", "arsarcasm_v2", "covid_arsen", "dart", "shami")
    ),
}
_COLUMNS = ("text", "lang", "author", "profile", "time_zone", "lat", "lon", "split")


def real_posts(data: Path) -> pl.DataFrame:
    """A row per distinct text. `lat` and `lon` are the author's home: their first geotag."""
    parts = [_geocov(data), _stream(data), _geotext(data), _cikm(data), *_authorless(data)]
    posts = pl.concat(parts, how="diagonal_relaxed").select(_COLUMNS)
    of_author = pl.col("profile", "time_zone", "lat", "lon")
    return (
        posts.with_columns(
            pl.when(pl.col("author").is_null())
            .then(of_author)
            .otherwise(of_author.drop_nulls().first().over("author"))
        )
        .filter(pl.col("text").str.strip_chars() != "")
        .unique("text", keep="first", maintain_order=True)
    )


def _geocov(data: Path) -> pl.DataFrame:
    posts = pl.read_parquet(data / "geocov19/posts.parquet").sort("created_at", maintain_order=True)
    return posts.with_columns(profile="profile_location", lang=pl.lit("en"))


def _cikm(data: Path) -> pl.DataFrame:
    """These authors' states were read from their profiles, so they have no home to score."""
    posts = pl.read_parquet(data / "cikm2010/posts.parquet")
    return posts.select("author", "text", profile="profile_location", lang=pl.lit("en"))


def _stream(data: Path) -> pl.DataFrame:
    with zstd.open(data / "stream2017/tweets.jsonl.zst") as file:
        lines = pl.DataFrame({"line": file.read().decode().split("\n")[:-1]})

    def at(path: str) -> pl.Expr:
        return pl.col("line").str.json_path_match(f"$.{path}")

    def home(axis: int) -> pl.Expr:
        corners = [at(f"place.bounding_box.coordinates[0][{i}][{axis}]") for i in (0, 2)]
        centre = (corners[0].cast(pl.Float64) + corners[1].cast(pl.Float64)) / 2
        return pl.when(at("place.place_type") == "city").then(centre)

    posts = lines.select(
        text=pl.coalesce(at("extended_tweet.full_text"), at("text")),
        lang=at("lang"),
        author=at("user.screen_name"),
        profile=at("user.location"),
        time_zone=at("user.time_zone"),
        lat=home(1),
        lon=home(0),
    )
    part = pl.Series(draws(posts["author"], 0))
    split = part.cut([0.6, 0.8], labels=["train", "dev", "test"]).cast(pl.String)
    return posts.with_columns(split=split)


def _geotext(data: Path) -> pl.DataFrame:
    rows = []
    for split in ("dev", "test"):
        with gzip.open(data / f"geotext/user_info.{split}.gz") as file:
            rows += [[*line.decode("latin-1").rstrip().split("\t", 3), split] for line in file]
    users = pl.DataFrame(rows, ["author", "lat", "lon", "text", "split"], orient="row")
    return users.with_columns(
        pl.col("lat", "lon").cast(pl.Float64), pl.col("text").str.split(" ||| "), lang=pl.lit("en")
    ).explode("text")


def _authorless(data: Path) -> list[pl.DataFrame]:
    kaggle = [
        pl.read_csv(path.read_text("latin-1").encode(), infer_schema=False).select(
            text="OriginalTweet", profile="Location", lang=pl.lit("en")
        )
        for path in sorted((data / "covid19senti").glob("*.csv"))
    ]
    return [
        *kaggle,
        pl.read_parquet(data / "sentiment/xlmt.parquet", columns=["text", "lang"]),
        *(
            pl.read_parquet(data / f"{name}.parquet").select("text", lang=pl.lit(lang))
            for lang, names in _AUTHORLESS.items()
            for name in names
        ),
    ]

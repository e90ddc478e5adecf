"""Write a collection of real texts as v1.1 JSON Lines, with the homes that it hides.

python benchmarks/million_posts.py DATA_FOLDER OUTPUT.jsonl [--posts 1000000]

Real authors keep their texts, profiles and homes. Texts without an author go to made-up ones,
with a heavy-tailed number of posts each and a profile borrowed from a real author. One author in
a hundred shows their home as a geotag. Posts are spread over six weeks, in order of time.

Each million posts is a file. In every file after the first, the authors and handles are new, each
text is the first half of one real text and the second half of another, a fifth of the texts end
in a made-up hashtag, and a quarter of the profiles are two real ones joined.
"""

from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import polars as pl
from common import data_parser
from million_sources import real_posts
from million_v1 import v1_lines

PER_FILE = 1_000_000
GEOTAGGED = 0.01
START, DAYS = datetime(2020, 3, 2, tzinfo=UTC), 42
_MOST_POSTS = 3_200  # of a made-up author: as many as the API gave of a timeline
_NO_PROFILE = 0.3


def write_collection(data: Path, path: Path, posts: int = PER_FILE) -> list[Path]:
    """Write `collection_files`, which are returned, and `homes_file`."""
    random = np.random.default_rng(0)
    pool, files = _with_authors(real_posts(data), random), collection_files(path, posts)
    for number, first in enumerate(range(0, posts, PER_FILE)):
        part = _whole_authors(pool, min(PER_FILE, posts - first), random)
        part = _dated(
            _geotagged(_disguised(part, number, random) if number else part, random), random
        )
        with files[number].open("wb") as file:
            for rows in part.with_row_index("number", first).iter_slices(50_000):
                v1_lines(rows).write_csv(file, include_header=False, quote_style="never")
        if not number:
            hidden = part.filter(~pl.col("shows_home")).drop_nulls("lat")
            homes = hidden.select(
                pl.col("user_id").cast(pl.String).alias("author"), "lat", "lon", "split"
            )
            homes.unique(maintain_order=True).write_parquet(homes_file(path))
    return files


def collection_files(path: Path, posts: int) -> list[Path]:
    later = range(2, -(-posts // PER_FILE) + 1)
    return [path, *(path.with_stem(f"{path.stem}-{number}") for number in later)]


def homes_file(path: Path) -> Path:
    """The first file's authors whose geotags are hidden: `author`, `lat`, `lon` and `split`."""
    return path.with_name(f"{path.stem}-homes.parquet")


def _with_authors(posts: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    real, rest = posts.drop_nulls("author"), posts.filter(pl.col("author").is_null())
    profiles = pl.concat([real.unique("author", keep="first", maintain_order=True), rest])[
        "profile"
    ]
    profiles = profiles.drop_nulls()
    # Shuffled within a language, so that an author mostly keeps to one.
    rest = rest[random.permutation(rest.height)].sort("lang", maintain_order=True)
    sizes = np.minimum(random.zipf(2.1, rest.height), _MOST_POSTS)
    author = np.repeat(np.arange(rest.height), sizes)[: rest.height]
    borrowed = profiles.gather(random.integers(len(profiles), size=rest.height)[author])
    has_profile = pl.Series(random.random(rest.height)[author] > _NO_PROFILE)
    made_up = rest.with_columns(
        author=pl.format("writer{}", pl.Series(author)), profile=pl.when(has_profile).then(borrowed)
    )
    return pl.concat([real, made_up])


def _whole_authors(pool: pl.DataFrame, posts: int, random: np.random.Generator) -> pl.DataFrame:
    if posts > pool.height:
        raise SystemExit(f"The data folder has only {pool.height:,} distinct texts.")
    author = pool["author"].rank("dense").to_numpy() - 1
    turn = random.permutation(author.max() + 1)[author]
    return pool.with_columns(user_id=turn + 10**9).sort("user_id", maintain_order=True).head(posts)


def _disguised(posts: pl.DataFrame, number: int, random: np.random.Generator) -> pl.DataFrame:
    words = pl.col("text").str.split(" ")
    half = (words.list.len() + 1) // 2
    second = words.list.slice(half).shuffle(number).over("lang")
    tag = pl.format("#tag{}", pl.Series(random.zipf(1.1, posts.height) % 10**7))
    text = pl.concat_str(
        pl.concat_list(words.list.head(half), second).list.join(" "),
        pl.when(pl.Series(random.random(posts.height) < 0.2)).then(tag),
        separator=" ",
        ignore_nulls=True,
    )
    posts = posts.with_columns(other=pl.col("profile").shuffle(number))
    other = pl.when(pl.col("user_id") % 4 == 0).then(pl.col("other").first().over("user_id"))
    return posts.with_columns(
        text=text.str.replace_all(r"@(\w+)", f"@${{1}}_{number}"),
        author=pl.col("author") + f"_{number}",
        profile=pl.coalesce(pl.col("profile") + " / " + other, "profile"),
        user_id=pl.col("user_id") + number * 10**9,
    )


def _geotagged(posts: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    """Those who show their home tag their first post and half of the others."""
    with_home = posts.drop_nulls("lat")["user_id"].unique().sort().to_numpy()
    shown = random.permutation(with_home)[: round(GEOTAGGED * posts["user_id"].n_unique())]
    shows = pl.col("user_id").is_in(shown.tolist())
    often = pl.col("user_id").is_first_distinct() | pl.Series(random.random(posts.height) < 0.5)
    return posts.with_columns(shows_home=shows, tagged=shows & often)


def _dated(posts: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    seconds = pl.Series(random.integers(DAYS * 86_400, size=posts.height))
    dated = posts.with_columns(created_at=START + pl.duration(seconds=seconds))
    return dated.sort("created_at", maintain_order=True)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--posts", type=int, default=PER_FILE)
    arguments = parser.parse_args()
    write_collection(arguments.data, arguments.output, arguments.posts)


if __name__ == "__main__":
    main()

"""`isogloss.topics`: what a collection talks about."""

from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple, Unpack

import polars as pl

from isogloss.errors import IsoglossError
from isogloss.estimate.withholding import MIN_AUTHORS
from isogloss.output import StrPath, staged_folder, write_table
from isogloss.places.atlas import load_atlas
from isogloss.read import ReadOptions, Source, check_outputs, read_posts
from isogloss.stats.splits import check_seed
from isogloss.tasks.topics import MIN_WORDS, check_topic_options, discover_topics
from isogloss.text.batches import map_tokens
from isogloss.text.tokens import Tokens

FILES = ("topics.csv", "posts.parquet")
_SMALL_COLLECTION = 2000  # posts


class TopicTables(NamedTuple):
    topics: pl.DataFrame  # `topic`, `words`, `posts`
    posts: pl.DataFrame  # `id`, `topic`


def topics(
    input: Source,
    *,
    output: StrPath | None = None,
    topics: int | None = None,
    method: str = "cooccurrence",
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> TopicTables:
    """Discover topics and give each post one. With `output`, also write both tables there."""
    check_seed(seed)
    check_topic_options(topics, method)
    check_outputs(input, *(Path(output, name) for name in FILES if output))
    with (
        staged_folder(output) if output else nullcontext() as folder,
        read_posts(input, dates=False, **options) as collection,
    ):
        posts = collection.posts
        # This output is row-level anyway, so a small collection may use its rarer words.
        small = posts.count < _SMALL_COLLECTION
        found = discover_topics(
            posts,
            load_atlas(),
            min_authors=2 if small else MIN_AUTHORS,
            topics=topics,
            method=method,
            seed=seed,
        )
        if found is None:
            raise IsoglossError(
                f"{posts.count:,} posts share fewer than {MIN_WORDS} words between authors, which "
                "is too few for topics. Give more posts, by more authors."
            )

        def assign(batch: pl.DataFrame, tokens: Tokens, _: int) -> pl.DataFrame:
            return batch.select("id", found.assign(tokens))

        assigned = pl.concat(map_tokens(assign, posts, ["id"], "Assigning topics"))
        sizes = assigned.group_by("topic").len("posts")
        words = found.words().join(sizes, on="topic", how="left", maintain_order="left")
        tables = TopicTables(words.with_columns(pl.col("posts").fill_null(0)), assigned)
        if folder:
            for name, table in zip(FILES, tables, strict=True):
                write_table(table, folder / name)
    return tables

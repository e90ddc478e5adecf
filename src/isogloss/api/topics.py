"""`isogloss.topics`: what a collection talks about."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple, Unpack

import polars as pl

from isogloss.api.topic_tables import tabulate
from isogloss.compare.splits import named_parts
from isogloss.errors import check_choice
from isogloss.estimate.calendar import PERIODS
from isogloss.methods import Settings, listed
from isogloss.model_folder import check_replaceable
from isogloss.output import StrPath, staged_folder, write_table
from isogloss.places.atlas import load_atlas
from isogloss.posts import Posts
from isogloss.read import ReadOptions, Source, check_outputs, read_posts
from isogloss.tasks.topics import TopicFinding, Topics
from isogloss.tasks.topics.finding import authors_needed, too_few_words
from isogloss.tasks.topics.keyword_file import Keywords
from isogloss.tasks.topics.saving import save_topics

FILES = ("topics.csv", "posts.parquet", "periods.csv")


class TopicTables(NamedTuple):
    topics: pl.DataFrame  # `topic`, `words`, `name`, `origin`, `posts`, `authors`
    posts: pl.DataFrame  # `id`, `topic`
    periods: pl.DataFrame  # a row per topic and period; none if the posts have no dates


def topics(
    input: Source,
    *,
    output: StrPath | None = None,
    topics: int | None = None,
    method: str | None = None,
    setting: Settings = None,
    preset: str | None = None,
    label_column: str | None = None,
    keywords: Keywords | None = None,
    ignore: str | Sequence[str] | None = None,
    profanity: bool = False,
    model: StrPath | None = None,
    save_model: StrPath | None = None,
    period: str = "week",
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> TopicTables:
    """Find topics, give each post one, and follow them through time.

    `keywords` is a file, or a dict of names and lists. With `output`, also write the tables there.
    """
    check_choice("--period", period, PERIODS)
    for source in (input, keywords):
        check_outputs(source, *(Path(output, name) for name in FILES if output))
    if save_model:
        check_replaceable(save_model)
    finding = TopicFinding(
        topics=topics,
        method=method,
        setting=setting,
        model=model,
        keywords=keywords,
        preset=preset,
        ignore=ignore,
        profanity=profanity,
        label_column=label_column,
        seed=seed,
    )
    with (
        staged_folder(output, replaces=FILES) if output else nullcontext() as folder,
        staged_folder(save_model) if save_model else nullcontext() as model_folder,
        read_posts(input, extra=finding.columns, **options) as collection,
    ):
        found = _fit(finding, collection.posts, collection.timezone, shared=bool(save_model))
        tables = TopicTables(*tabulate(found, collection, period))
        if model_folder:
            save_topics(found.model, model_folder)
        if folder:
            for name, table in zip(FILES, tables, strict=True):
                write_table(table, folder / name)
    return tables


def train_topics(
    input: Source,
    *,
    output: StrPath,
    topics: int | None = None,
    method: str | None = None,
    setting: Settings = None,
    preset: str | None = None,
    label_column: str | None = None,
    split_column: str | None = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> dict[str, Any]:
    check_replaceable(output)
    finding = TopicFinding(
        topics=topics,
        method=method,
        setting=setting,
        preset=preset,
        label_column=label_column,
        seed=seed,
    )
    dates, extra = finding.kind.READS_DATES, [*finding.columns, *listed(split_column)]
    with (
        staged_folder(output) as folder,
        read_posts(input, extra=extra, dates=dates, **options) as collection,
    ):
        posts = _outside_test(collection.posts, split_column) if split_column else collection.posts
        model = _fit(finding, posts, collection.timezone, shared=True).model
        save_topics(model, folder)
    names = [topic.name for topic in model.topics]
    return {"method": model.method, "topics": len(names), "names": names}


def _outside_test(posts: Posts, column: str) -> Posts:
    cells = posts.table.select(column).collect().to_series()
    tested = cells.filter(named_parts(cells) == "test")
    kept = posts.table.remove(pl.col(column).is_in(tested.unique().implode()))
    return Posts(kept, posts.count - len(tested))


def _fit(finding: TopicFinding, posts: Posts, timezone: str, *, shared: bool) -> Topics:
    needed = authors_needed(posts.count, shared=shared)
    found = finding.fit(posts, load_atlas(), timezone, min_authors=needed)
    if found is None:
        raise too_few_words(posts.count, needed)
    return found

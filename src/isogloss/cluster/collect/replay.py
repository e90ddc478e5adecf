"""Files as a stream: rows of the post table, as fast as they are taken or at a set rate."""

import time
from collections.abc import Iterator

import polars as pl

from isogloss.cluster.collect.delivery import Output, Quota
from isogloss.posts import BATCH_POSTS, POST_SCHEMA, Posts
from isogloss.progress import stage

_TICKS_A_SECOND = 20


def replay(posts: Posts, output: Output, quota: Quota, rate: float | None) -> None:
    size = max(round(rate / _TICKS_A_SECOND), 1) if rate else BATCH_POSTS
    quota.start()
    with stage("Replaying", quota.allowed(posts.count)) as advance:
        for batch in _messages(posts, size):
            if rate:
                time.sleep(max(quota.sent / rate - quota.elapsed, 0))
            if quota.is_met:
                return
            batch = batch.head(quota.allowed(batch.height))
            output.send(batch["author"].to_list(), batch["line"].to_list())
            quota.sent += batch.height
            advance(batch.height)


def _messages(posts: Posts, size: int) -> Iterator[pl.DataFrame]:
    line = pl.struct(pl.all()).struct.json_encode().cast(pl.Binary)
    for batch in posts.batches(list(POST_SCHEMA)):
        yield from batch.select("author", line=line).iter_slices(size)

"""The Spark engine: Structured Streaming brings the batches, and the executors take the step.

The stream's own position is the only record of progress, so each query starts from it with a new
checkpoint. Posts and memory meet by author on the executors; the driver sees counts.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from operator import attrgetter
from typing import Any

import polars as pl
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql

from isogloss.cluster.batch.parts import Parts, addressed, regrouped
from isogloss.cluster.kafka import Topic
from isogloss.cluster.stream import journal, memory, messages
from isogloss.cluster.stream.executors import SentRules
from isogloss.cluster.stream.forwarding import RECORDS, as_records, as_tombstones
from isogloss.cluster.stream.gathering import PART_POSTS, Summing, gather
from isogloss.cluster.stream.journal import Draft
from isogloss.cluster.stream.memory import MEMORY, TALLIED
from isogloss.cluster.stream.position import Offsets
from isogloss.cluster.stream.run import Run
from isogloss.cluster.stream.spark_query import follow_topic
from isogloss.cluster.stream.spark_tables import Tables, as_frames, as_parts, kept, total
from isogloss.cluster.stream.step import OUTPUT
from isogloss.stats.totals import added

_IDS = pl.Schema({"id": pl.String()})
_DRAWS = 1 << 20  # `who` modulo this picks a sample, and the rest of it a shard


class OnSpark:
    untidy_batches = 20

    def __init__(self, run: Run, session: SparkSession, folder: str, target: Topic | None) -> None:
        self._run, self._session, self._target = run, session, target
        self._tables, self._rules = (
            Tables(session, folder),
            SentRules(run.rules, session.sparkContext),
        )

    @property
    def _shards(self) -> int:
        return self._session.sparkContext.defaultParallelism

    def follow(self) -> None:
        follow_topic(self._session, self._run, self._tables.folder, self.take)

    def take(self, fetched: DataFrame, offsets: Offsets) -> None:
        """Commit one batch."""
        run, rules, shards = self._run, self._rules, self._shards
        draft, batch = run.begin()
        shard = pl.col("who") // _DRAWS % shards

        def letters(frames: Parts[pl.DataFrame], kind: str) -> Parts[Any]:
            return frames.flat_map(lambda rows: ((n, {kind: r}) for n, r in addressed(rows, shard)))

        with kept(as_parts(fetched, rules.read)) as arrivals:
            news = total(arrivals, messages.Arrivals.news) or {}
            posts = arrivals.map(attrgetter("posts"))
            both = letters(posts, "arrived") + letters(self._remembered(posts), "remembered")
            with kept(both.delivered(shards).map(lambda got: rules.step(got, batch))) as taken:
                news = added(news, total(taken, attrgetter("news")) or {})
                self._write(draft, arrivals, taken, news)
        run.enter(draft, batch, news, offsets)
        run.journal.commit(draft)
        run.upkeep(self)

    def _remembered(self, posts: Parts[pl.DataFrame]) -> Parts[pl.DataFrame]:
        """The rows of these posts' authors, and of a few others."""
        position, who = self._run.journal.position, pl.Schema({"who": pl.Int64()})
        rows = self._tables.read(self._run.memory_files(), MEMORY)
        active = self._tables.joined(posts.map(lambda frame: frame.select("who").unique()), who)
        size = min(position.totals.get("posts", 0), self._run.pace.remember) + 1
        is_context = sql.col("who") % _DRAWS < _DRAWS * memory.CONTEXT_POSTS * self._shards / size
        own = rows.where(~is_context).join(active, "who", "semi").select(*MEMORY)
        return as_frames(own.union(rows.where(is_context)), MEMORY)

    def _write(self, draft: Draft, arrivals: Parts[Any], taken: Parts[Any], news: Any) -> None:
        def write(folder: str, frames: Parts[pl.DataFrame], schema: pl.Schema) -> None:
            self._tables.write(draft, folder, self._tables.joined(frames, schema))

        def deliver(folder: str, frames: Parts[Any], schema: pl.Schema, encode: Any) -> None:
            if target := self._target:
                writer = self._tables.joined(frames.map(encode), RECORDS).write.format("kafka")
                writer.options(**target.spark_options(), topic=target.name).save()
            else:
                write(folder, frames, schema)

        posts, deleted = taken.map(attrgetter("posts")), arrivals.map(attrgetter("deleted"))
        if news.get("posts"):
            write(journal.MEMORY, taken.map(attrgetter("remembered")), MEMORY)
            deliver(journal.POSTS, posts, OUTPUT, as_records)
        if news.get("notices"):
            write(journal.MEMORY, deleted.map(lambda each: memory.as_memory(each[["id"]])), MEMORY)
            deliver(journal.DELETED, deleted, messages.DELETED, as_tombstones)
        if news.get("records", {}).get("rejected"):
            write(journal.DEAD, arrivals.map(attrgetter("dead")), messages.DEAD)

    def tidy(self, draft: Draft, files: list[str], since: int) -> None:
        tables, shards = self._tables, self._shards
        most, rows = -(-self._run.pace.remember // shards), tables.read(files, MEMORY)
        notices = rows.where("who is null").select("id").distinct()
        marked = rows.where("who is not null").join(
            notices.withColumn("gone", sql.lit(True)), "id", "left"
        )
        frames = as_frames(marked.select(*MEMORY, "gone").fillna({"gone": False}), MEMORY)
        by_author = regrouped(frames, pl.col("who") // _DRAWS % shards, shards)
        with kept(by_author.map(lambda own: memory.tidied(own, since, most))) as both:
            tables.write(draft, journal.MEMORY, tables.joined(both.map(lambda b: b[0]), MEMORY))
            schema = pl.Schema({**TALLIED, "period": pl.String()})
            tallies = tables.joined(both.map(lambda b: b[1]), schema)
            tables.write(draft, journal.TALLIES, tallies, "period")
        tables.write(draft, journal.NOTICES, notices)

    @contextmanager
    def gathered(self, tallies: list[str], notices: list[str], posts: int) -> Iterator[Summing]:
        rules, size = self._run.rules, -(-posts // PART_POSTS)
        regions, timezone = len(rules.regions), rules.reading.timezone
        rows = self._tables.read(tallies, TALLIED).join(
            self._tables.read(notices, _IDS), "id", "anti"
        )
        by_author = regrouped(as_frames(rows, TALLIED), pl.col("who") % size, size)
        with kept(by_author.map(lambda own: gather(own, regions, timezone))) as parts:
            yield lambda count: total(parts, count)

"""The light engine: one process, with the memory in RAM and the output on a local disk."""

import pickle
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import reduce
from pathlib import Path
from typing import Any

import polars as pl

from isogloss.cluster.stream import journal, memory
from isogloss.cluster.stream.forwarding import Forwarder, as_records, as_tombstones, group_name
from isogloss.cluster.stream.gathering import PART_POSTS, Gathered, Summing, gather
from isogloss.cluster.stream.journal import Draft
from isogloss.cluster.stream.messages import BATCH_MESSAGES, Arrivals, MessageReader, Messages
from isogloss.cluster.stream.position import Offsets
from isogloss.cluster.stream.run import Run
from isogloss.cluster.stream.source import Unreachable
from isogloss.cluster.stream.step import step
from isogloss.progress import stage
from isogloss.read.limits import MIB
from isogloss.scratch import temporary_folder
from isogloss.stats.totals import added

_LOOK_SECONDS = 60  # between looks for new partitions
_BATCH_BYTES = 256 * MIB  # of posts and dead letters


class Light:
    untidy_batches = 300

    def __init__(self, run: Run, folder: Path, forwarder: Forwarder | None = None) -> None:
        self._run, self._folder, self._forwarder = run, folder, forwarder
        self._messages = MessageReader(run.rules.reading)
        self._memory: pl.DataFrame | None = None

    def follow(self) -> None:
        from isogloss.cluster.stream.reader import Reader

        run, topic, position = self._run, self._run.source.topic, self._run.journal.position
        reader = Reader(topic, group_name(topic, position), position.offsets, run.last)
        batches, looked = reader.batches(self.read, run.pace.interval), time.monotonic()
        with closing(reader), closing(batches), stage("Streaming") as advance:
            for arrivals, offsets in batches:
                if offsets != run.journal.position.offsets:
                    self.take(arrivals, offsets)
                    advance(arrivals.posts.height)
                    if not self._forwarder:
                        reader.show_progress(offsets)
                if run.is_done:
                    return
                if time.monotonic() > looked + _LOOK_SECONDS:
                    looked = time.monotonic()
                    with suppress(Unreachable):
                        if run.source.spans().keys() != offsets.keys():
                            return

    def read(self, chunks: Iterable[Messages]) -> Arrivals:
        """Stop at a batch's worth: a count of messages is no bound if each is a page of posts."""
        parts, posts, size = [], 0, 0.0
        for part in map(self._messages.read, chunks):
            parts.append(part)
            posts += part.posts.height
            size += part.posts.estimated_size() + part.dead.estimated_size()
            if posts >= BATCH_MESSAGES or size >= _BATCH_BYTES:
                break
        return Arrivals.joined(parts)

    def take(self, arrivals: Arrivals, offsets: Offsets) -> None:
        """Commit one batch."""
        run, known = self._run, self._remembered()
        draft, batch = run.begin()
        is_active = pl.col("who").is_in(arrivals.posts["who"].implode())
        is_context = pl.int_range(pl.len()).reverse() < memory.CONTEXT_POSTS
        taken = step(arrivals.posts, known.filter(is_active | is_context), run.rules, batch)
        new = pl.concat([taken.remembered, memory.as_memory(arrivals.deleted.select("id"))])
        draft.add(journal.MEMORY, new)
        draft.add(journal.DEAD, arrivals.dead)
        run.enter(draft, batch, added(taken.news, arrivals.news()), offsets)
        if self._forwarder:
            draft.position.sent = draft.position.number
            run.journal.seal(draft)
            records = pl.concat([as_records(taken.posts), as_tombstones(arrivals.deleted)])
            self._forwarder.send(records, draft.position)
            run.journal.apply(draft)
        else:
            draft.add(journal.POSTS, taken.posts)
            draft.add(journal.DELETED, arrivals.deleted)
            run.journal.commit(draft)
        self._memory = pl.concat([known, new.rechunk()])
        del known
        run.upkeep(self)

    def tidy(self, draft: Draft, files: list[str], since: int) -> None:
        # It is read back afterwards, since strings that are left keep the dropped ones' buffers.
        rows, self._memory = self._remembered(), None
        notices = rows.filter(pl.col("who").is_null()).select("id")
        rows = rows.drop_nulls("who").with_columns(gone=pl.col("id").is_in(notices["id"].implode()))
        kept, tallies = memory.tidied(rows, since, self._run.pace.remember)
        draft.add(journal.MEMORY, kept)
        draft.add(journal.NOTICES, notices)
        for (start,), own in tallies.partition_by(
            "period", as_dict=True, include_key=False
        ).items():
            draft.add(f"{journal.TALLIES}/period={start}", own)

    @contextmanager
    def gathered(self, tallies: list[str], notices: list[str], posts: int) -> Iterator[Summing]:
        """The parts wait on disk, so that only one is in memory at a time."""
        rules, size = self._run.rules, -(-posts // PART_POSTS)
        deleted = self._scan(notices, pl.Schema({"id": pl.String})).collect()["id"].implode()

        def summed(count: Callable[[Gathered], Any]) -> Any:
            counts = (count(pickle.loads(file.read_bytes())) for file in sorted(folder.iterdir()))
            return reduce(added, counts, next(counts, None))

        with temporary_folder() as folder:
            for name in tallies:
                rows = self._scan([name], memory.TALLIED).remove(pl.col("id").is_in(deleted))
                parts = rows.with_columns(part=pl.col("who") % size).collect()
                for (number,), part in parts.partition_by("part", as_dict=True).items():
                    with (folder / str(number)).open("ab") as file:
                        pickle.dump(part, file)
            for path in sorted(folder.iterdir()):
                whole = gather(
                    pl.concat(_pickles(path)), len(rules.regions), rules.reading.timezone
                )
                path.write_bytes(pickle.dumps(whole))
            yield summed

    def _remembered(self) -> pl.DataFrame:
        if self._memory is None:
            rows = self._scan(self._run.memory_files(), memory.MEMORY).collect()
            # Spark leaves them in order by author only.
            self._memory = rows if rows["serial"].drop_nulls().is_sorted() else rows.sort("serial")
        return self._memory

    def _scan(self, names: list[str], schema: pl.Schema) -> pl.LazyFrame:
        if not names:
            return schema.to_frame().lazy()
        paths = [self._folder / name for name in names]
        return pl.scan_parquet(paths, schema=schema, glob=False, hive_partitioning=False)


def _pickles(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        while file.peek(1):
            yield pickle.load(file)

"""The readers' second pass: steps across rows become exchanges of keys between the executors."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from isogloss.cluster.batch.parts import Parts, addressed, by_key
from isogloss.read import Ledger, duplicates
from isogloss.read.dispatch import ROW
from isogloss.read.limits import MIB
from isogloss.read.second_pass import RARE_AUTHOR, Sifting, numbers_in_use

# A part passes through an executor's heap in one piece, and Spark's default heap is 1 GB.
PART_POSTS, PART_BYTES = 250_000, 128 * MIB
_FEWEST_POSTS = 500

Frames = Parts[pl.DataFrame]
Counted = tuple[pl.DataFrame, Ledger]


@dataclass(frozen=True)
class Ranges:
    """Partitions that follow the input's order."""

    rows: int  # in each
    size: int

    @classmethod
    def of(cls, records: int, size: int, cores: int) -> "Ranges":
        """`size` is that of the posts, in bytes."""
        shared = max(-(-records // cores), _FEWEST_POSTS)
        rows = min(shared, PART_POSTS, records * PART_BYTES // (size + 1) + 1)
        return cls(rows, -(-records // rows))

    def meet(self, **tables: Frames) -> Parts[dict[str, pl.DataFrame]]:
        """Bring together the tables' rows of each range, sorted by ROW."""
        to = pl.col(ROW) // self.rows

        def letters(name: str) -> Parts[tuple[int, tuple[str, pl.DataFrame]]]:
            return tables[name].flat_map(
                lambda frame: ((n, (name, rows)) for n, rows in addressed(frame, to))
            )

        def opened(received: list[tuple[str, pl.DataFrame]]) -> dict[str, pl.DataFrame]:
            return {
                name: pl.concat(rows for of, rows in received if of == name).sort(ROW)
                for name in dict(received)
            }

        first, *others = map(letters, tables)
        return sum(others, first).delivered(self.size).map(opened)


def fates(posts: Frames, deleted: Parts[pl.Series] | None, size: int) -> Frames:
    """Return ROW and `fate` for the posts that are copies, edited or deleted."""
    keys = posts.map(lambda p: p.drop_nulls("post_key").select(*duplicates.KEYS, "id_key"))
    if deleted is None:
        marked = keys.map(lambda rows: rows.with_columns(gone=False))
    else:
        notices = deleted.map(lambda gone: gone.rename("id_key").to_frame())
        letters = (keys + notices).flat_map(lambda f: addressed(f, pl.col("id_key").hash() % size))
        marked = letters.delivered(size).flat_map(_marked_gone)
    return by_key(marked, "post_key", size).map(duplicates.decide)


def _marked_gone(received: list[pl.DataFrame]) -> list[pl.DataFrame]:
    both = pl.concat(received, how="diagonal")
    if ROW not in both:
        return []
    is_gone = pl.col("id_key").is_in(pl.col("id_key").filter(pl.col(ROW).is_null()).implode())
    return [both.with_columns(gone=is_gone).drop_nulls(ROW)]


def taken_numbers(posts: Frames, records: int) -> Frames:
    return posts.map(lambda p: numbers_in_use(p.lazy(), records).rename(ROW).to_frame())


def second_pass(
    met: Parts[dict[str, pl.DataFrame]], sifting: Sifting, ranges: Ranges
) -> tuple[Frames, list[Ledger]]:
    """`met` has `posts`, and any `fates` and `taken` numbers. Return the post table with ROW."""

    def sift(tables: dict[str, pl.DataFrame], ledger: Ledger) -> pl.DataFrame:
        posts = tables["posts"]
        nothing = posts.select(ROW, fate=duplicates.KEPT).clear()
        posts = posts.join(tables.get("fates", nothing), ROW, "left", maintain_order="left")
        posts = posts.with_columns(pl.col("fate").fill_null(duplicates.KEPT))
        return sifting.sift(posts, tables.get("taken", nothing)[ROW], ledger)

    def keep(posts: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
        return sifting.keep(posts, ledger).with_columns(posts[ROW])

    def drop_rare(tables: dict[str, pl.DataFrame], ledger: Ledger) -> pl.DataFrame:
        rare = tables.get("rare", tables["posts"].clear())[ROW]
        is_rare = pl.col(ROW).is_in(rare.implode())
        return keep(ledger.drop(tables["posts"], {RARE_AUTHOR: is_rare}), ledger)

    least = sifting.settings.min_posts
    if least <= 1:
        return _counted(met, lambda tables, ledger: keep(sift(tables, ledger), ledger))
    sifted, ledgers = _counted(met, sift)
    authors = by_key(sifted.map(lambda posts: posts.select(ROW, "author")), "author", ranges.size)
    rare = authors.map(lambda rows: rows.filter(pl.len().over("author") < least))
    posts, more = _counted(ranges.meet(posts=sifted, rare=rare), drop_rare)
    return posts, ledgers + more


def _counted(
    met: Parts[dict[str, pl.DataFrame]],
    step: Callable[[dict[str, pl.DataFrame], Ledger], pl.DataFrame],
) -> tuple[Frames, list[Ledger]]:
    def run(tables: dict[str, pl.DataFrame]) -> Counted:
        ledger = Ledger([])
        return step(tables, ledger), ledger

    done = met.filter(lambda tables: "posts" in tables).map(run).kept()
    return done.map(lambda pair: pair[0]), done.map(lambda pair: pair[1]).collect()

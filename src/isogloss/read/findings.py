"""What the first pass learns of the input as a whole, apart from its posts."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

import polars as pl

from isogloss.read.cells import FILE, LINE
from isogloss.read.ledger import Ledger, Renumbering
from isogloss.read.records import InputFile


class Findings:
    def __init__(self, files: list[InputFile]) -> None:
        self.files, self.ledger = files, Ledger(files)
        self.signs: list[pl.DataFrame] = []
        self.formats: dict[int, Counter[str]] = defaultdict(Counter)  # records, by file and format
        self.keys: set[str] = set()
        self.has_authors = False

    def absorb(self, other: "Findings", moves: Renumbering) -> None:
        """Add what was found in other files, or in pieces of files, that are among these."""
        self.ledger.absorb(other.ledger, moves)
        self.keys |= other.keys
        self.has_authors |= other.has_authors
        for file, formats in other.formats.items():
            self.formats[moves[file][0]].update(formats)
        line = pl.field(LINE) + _moved(moves, 1, pl.Int64)
        example = pl.col("example").struct.with_fields(line)
        self.signs += [
            each.with_columns(example, _moved(moves, 0, pl.UInt32)) for each in other.signs
        ]

    def inputs(self) -> list[dict[str, Any]]:
        inputs = []
        for number, file in enumerate(self.files):
            formats = self.formats.get(number, Counter())
            names = "+".join(name for name in formats if name).replace("table", file.layout)
            if not file.skipped or formats:
                inputs.append(
                    {"name": file.name, "format": names or file.layout, "records": formats.total()}
                )
        return inputs


def renumbered(posts: pl.DataFrame, moves: Renumbering) -> pl.DataFrame:
    return posts.with_columns(
        pl.col(LINE) + _moved(moves, 1, pl.Int64), _moved(moves, 0, pl.UInt32)
    )


def _moved(moves: Mapping[int, tuple[int, int]], field: int, kind: Any) -> pl.Expr:
    return pl.col(FILE).replace_strict({n: m[field] for n, m in moves.items()}, return_dtype=kind)

"""What became of every record. It holds no text, ids or handles, so that a report can show it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from isogloss.read.cells import FILE, LINE
from isogloss.read.formats.format import OUTCOME, REASON
from isogloss.read.records import InputFile

OUTCOMES = ("duplicates", "notices", "filtered", "rejected")
KEPT = "kept"

_LINES_SHOWN = 10

# From a file's number to its number in a longer list, and the lines that come before this piece.
Renumbering = Mapping[int, tuple[int, int]]


class Ledger:
    def __init__(self, files: Sequence[InputFile]) -> None:
        self._files = files
        self.read = self.kept = 0
        self._counts: Counter[tuple[int, str, str]] = Counter()
        self._lines: dict[tuple[int, str, str], list[int]] = defaultdict(list)

    def enter(self, records: pl.DataFrame) -> None:
        """Count records by their OUTCOME and REASON. The outcome `kept` makes it a repair."""
        if records.is_empty():
            return
        groups = records.group_by(FILE, OUTCOME, REASON).agg(
            pl.len(), pl.col(LINE).unique().sort().head(_LINES_SHOWN)
        )
        for file, outcome, reason, count, lines in groups.iter_rows():
            self._add((file, outcome, reason), count, lines)

    def absorb(self, other: "Ledger", moves: Renumbering | None = None) -> None:
        self.read, self.kept = self.read + other.read, self.kept + other.kept
        for (file, outcome, reason), count in other._counts.items():
            number, before = moves[file] if moves else (file, 0)
            lines = [before + line for line in other._lines[file, outcome, reason]]
            self._add((number, outcome, reason), count, lines)

    def _add(self, entry: tuple[int, str, str], count: int, lines: list[int]) -> None:
        self._counts[entry] += count
        self._lines[entry] = sorted({*self._lines[entry], *lines})[:_LINES_SHOWN]

    def drop(self, posts: pl.DataFrame, reasons: Mapping[tuple[str, str], pl.Expr]) -> pl.DataFrame:
        """Return the posts for which no (outcome, reason) holds, and count the others."""
        for (outcome, reason), holds in reasons.items():
            marked = self._mark(posts, outcome, reason, holds)
            posts = posts.filter(~marked) if marked.any() else posts
        return posts

    def note_repairs(self, posts: pl.DataFrame, repairs: Mapping[str, pl.Expr]) -> None:
        for reason, holds in repairs.items():
            self._mark(posts, KEPT, reason, holds)

    def _mark(self, posts: pl.DataFrame, outcome: str, reason: str, holds: pl.Expr) -> pl.Series:
        marked = posts.select(holds.fill_null(False)).to_series()
        if marked.any():
            labels = {OUTCOME: pl.lit(outcome), REASON: pl.lit(reason)}
            self.enter(posts.select(FILE, LINE).filter(marked).with_columns(**labels))
        return marked

    def total(self, outcome: str) -> int:
        return sum(count for (_, of, _), count in self._counts.items() if of == outcome)

    def entries(self, *outcomes: str) -> list[dict[str, Any]]:
        return [
            {
                "outcome": outcome,
                "reason": reason,
                "count": self._counts[file, outcome, reason],
                "file": self._files[file].name,
                "lines": self._lines[file, outcome, reason],
            }
            for file, outcome, reason in sorted(self._counts)
            if outcome in outcomes
        ]

    def as_dict(self) -> dict[str, Any]:
        return {
            "read": self.read,
            "kept": self.kept,
            **{outcome: self.total(outcome) for outcome in OUTCOMES},
            "reasons": self.entries(*OUTCOMES),
            "repairs": self.entries(KEPT),
            "skipped_files": [file.name for file in self._files if file.skipped],
        }

    def summary(self) -> str:
        """One line on the records that were left out."""
        totals = [f"{self.total(o):,} {o}" for o in OUTCOMES if self.total(o)]
        line = f"Kept {self.kept:,} of {self.read:,} records ({', '.join(totals)})."
        rejected = self.entries("rejected")
        return f"{line} Rejected: {describe(rejected)}." if rejected else line


def describe(entries: Sequence[Mapping[str, Any]], most: int = 3) -> str:
    """The largest entries, each with its first line."""
    largest = sorted(entries, key=lambda entry: -entry["count"])[:most]
    parts = [
        f"{e['count']:,} from {e['file']} line {e['lines'][0]} ({e['reason']})" for e in largest
    ]
    return "; ".join(parts) + ("; and others" if len(entries) > most else "")

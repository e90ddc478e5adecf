"""What the user is told once the input has been read."""

from isogloss.errors import IsoglossError, warn
from isogloss.read.cells import key
from isogloss.read.dispatch import NOT_A_POST
from isogloss.read.file_habits import Habits
from isogloss.read.findings import Findings
from isogloss.read.ledger import KEPT, OUTCOMES, describe
from isogloss.read.missing_column import no_column_for, no_such_column
from isogloss.read.options import Settings


def check_files(found: Findings, settings: Settings) -> None:
    """Refuse input in which nothing could be recognised."""
    if not found.ledger.read:
        file = next((file for file in found.files if file.skipped), None)
        if file:
            raise IsoglossError(f"{file.path}: {file.skipped}")
        name = found.files[0].path if found.files else "the input"
        raise IsoglossError(f"{name}: is empty, with no rows to read. Check the export.")
    for name in (*settings.column.values(), *settings.extra):
        if key(name) not in found.keys:
            file = found.files[min(found.formats)]
            raise IsoglossError(f"{file.path}: {no_such_column(name, file.headers)}")
    unknown = [number for number, formats in found.formats.items() if not any(formats)]
    if len(unknown) < len(found.formats):
        # Among files of posts, a stray or a barely begun one is only counted.
        unknown = [n for n in unknown if found.files[n].named and found.formats[n].total() > 1]
    if unknown:
        why = _why_no_posts(found, unknown[0], settings.needs[0])
        raise IsoglossError(f"{found.files[unknown[0]].path}: {why}")


def _why_no_posts(found: Findings, number: int, needs: str) -> str:
    file = found.files[number]
    entries = [e for e in found.ledger.entries(KEPT, *OUTCOMES) if e["file"] == file.name]
    if any(entry["reason"] == NOT_A_POST for entry in entries):
        return no_column_for(needs, file.headers)
    return f"no record can be read: {describe(entries)}. Check that the file is a whole export."


def report_losses(found: Findings, habits: Habits, *, allow_empty: bool) -> None:
    """Say in one warning all that was left out or lost."""
    ledger = found.ledger
    if not ledger.kept and not (allow_empty and ledger.total("rejected") < ledger.read):
        left_out = describe(ledger.entries(*OUTCOMES))
        raise IsoglossError(f"no posts are left: {left_out}. Check the input and the filters.")
    parts = [ledger.summary()] if ledger.kept < ledger.read else []
    if repairs := ledger.entries(KEPT):
        parts.append(f"Kept with a fault: {describe(repairs)}.")
    if skipped := [file for file in found.files if file.skipped]:
        others = f" and {len(skipped) - 1:,} more" if len(skipped) > 1 else ""
        parts.append(f"Skipped {skipped[0].path}{others}: {skipped[0].skipped}")
    if habits.rounded:
        parts.append(
            f"The ids in {found.files[habits.rounded[0]].name} look rounded by a spreadsheet, so "
            "posts are told apart by their text and people by their handle. "
            "For exact ids, read the original export."
        )
    if parts:
        warn(" ".join(parts))

"""What the user is told once the input has been read."""

from isogloss.errors import IsoglossError, warn
from isogloss.read.cells import key
from isogloss.read.dispatch import NOT_A_POST
from isogloss.read.first_pass import FirstPass
from isogloss.read.ledger import KEPT, describe
from isogloss.read.missing_column import no_column_for, no_such_column


def check_files(found: FirstPass) -> None:
    """Refuse input in which nothing could be recognised, and name files that were passed over."""
    skipped = [file for file in found.files if file.skipped]
    unknown = [n for n in range(len(found.files)) if found.formats[n].keys() == {""}]
    if len(unknown) < sum(map(bool, found.formats.values())):
        unknown = [n for n in unknown if found.files[n].named and found.formats[n].total() > 1]
    for number in unknown:
        raise IsoglossError(f"{found.files[number].path}: {_why_no_posts(found, number)}")
    if not found.ledger.read:
        if skipped:
            raise IsoglossError(f"{skipped[0].path}: {skipped[0].skipped}")
        name = found.files[0].path if found.files else "the input"
        raise IsoglossError(f"{name}: is empty, with no rows to read. Check the export.")
    for name in found.dispatcher.required:
        if key(name) not in found.keys:
            file = found.files[0]
            raise IsoglossError(f"{file.path}: {no_such_column(name, file.headers)}")
    if skipped:
        others = f" Skipped {len(skipped) - 1} more." if len(skipped) > 1 else ""
        warn(f"skipped {skipped[0].path}: {skipped[0].skipped}{others}")


def _why_no_posts(found: FirstPass, number: int) -> str:
    file = found.files[number]
    entries = [
        e for e in found.ledger.entries("rejected", KEPT, "notices") if e["file"] == file.name
    ]
    if all(entry["reason"] != NOT_A_POST for entry in entries):
        return f"no record can be read: {describe(entries)}. Check that the file is a whole export."
    absent = [name for name in found.dispatcher.required if key(name) not in found.keys]
    if absent:
        return no_such_column(absent[0], file.headers)
    return no_column_for(found.dispatcher.needs, file.headers)


def report_losses(found: FirstPass, *, allow_empty: bool) -> None:
    ledger = found.ledger
    if not ledger.kept and not (allow_empty and ledger.total("rejected") < ledger.read):
        left_out = describe(ledger.as_dict()["reasons"])
        raise IsoglossError(
            f"no posts are left. Left out: {left_out}. Check the input and filters."
        )
    parts = [ledger.summary()] if ledger.kept < ledger.read else []
    # Rounded ids have a warning of their own.
    repairs = [
        e
        for e in ledger.entries(KEPT)
        if e["reason"].startswith(("no ", "point", "not ", "a ", "cut"))
    ]
    if repairs:
        parts.append(f"Kept with a fault: {describe(repairs)}.")
    if parts:
        warn(" ".join(parts))

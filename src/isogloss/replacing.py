"""Replace several files of a folder as one step, which can be undone until it is complete.

No system renames several files at once. So the earlier files all leave before a new one arrives,
and the folder never holds files of two runs. A journal lets a later run undo a killed one's step.
"""

import json
from collections.abc import Collection
from pathlib import Path

from isogloss.errors import IsoglossError

_JOURNAL, _EARLIER = "journal.json", "earlier"
# These say that a folder is finished, so they are the first to leave and the last to arrive.
_SEALS = ("metrics.csv", "model.json", "run.json")


def replace_files(scratch: Path, folder: Path, stale: Collection[str] = ()) -> None:
    """Move the files of `scratch` into `folder`, and remove those named in `stale`.

    Call `undo_replacing` afterwards, whatever happens.
    """
    arriving = _seals_last([file.name for file in scratch.iterdir()])
    for name in arriving:
        if (folder / name).is_dir():
            raise IsoglossError(f"{folder / name}: is a folder. Move it, or change -o.")
    leaving = _seals_last([name for name in {*arriving, *stale} if (folder / name).is_file()])
    if len({*arriving, *leaving}) == len(arriving) == 1:
        (scratch / arriving[0]).replace(folder / arriving[0])
        return
    earlier, journal = scratch.with_name(_EARLIER), scratch.with_name(_JOURNAL)
    earlier.mkdir()
    (draft := journal.with_suffix(".draft")).write_text(json.dumps(arriving))
    draft.replace(journal)
    _move(leaving[::-1], folder, earlier)
    _move(arriving, scratch, folder)
    journal.unlink()


def undo_replacing(scratch: Path) -> None:
    """Put back the earlier files, if a replacement from `scratch` began and did not end."""
    earlier, journal = scratch.with_name(_EARLIER), scratch.with_name(_JOURNAL)
    if not journal.exists():
        return
    folder, names = scratch.parents[1], (Path(n).name for n in json.loads(journal.read_text()))
    arrived = [name for name in names if not (scratch / name).exists() and (folder / name).exists()]
    _move(arrived[::-1], folder, scratch)
    _move(_seals_last([file.name for file in earlier.iterdir()]), earlier, folder)
    journal.unlink()


def _seals_last(names: list[str]) -> list[str]:
    return sorted(names, key=lambda name: (name in _SEALS, name))


def _move(names: list[str], source: Path, target: Path) -> None:
    for name in names:
        (source / name).replace(target / name)

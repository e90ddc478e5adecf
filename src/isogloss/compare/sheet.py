"""The file in which a person reviews a model's answers."""

import codecs
from pathlib import Path

import polars as pl

from isogloss.errors import IsoglossError
from isogloss.output import StrPath, local_path, write_table

SHEET = "review.csv"
STRATUM = "posts_with_answer"  # in the whole collection. This column marks a file as a sheet


def check_no_sheet(folder: StrPath) -> None:
    if (local_path(folder) / SHEET).exists():
        raise IsoglossError(
            f"{Path(folder, SHEET)}: is already there, and may hold somebody's work. "
            "Move it, or choose another folder with -o."
        )


def write_sheet(sheet: pl.DataFrame, folder: Path) -> None:
    path = folder / SHEET
    write_table(sheet, path)
    # Without this mark Excel reads the file in the machine's own code page, and garbles Arabic.
    path.write_bytes(codecs.BOM_UTF8 + path.read_bytes())

"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Inputs = Annotated[
    list[str],
    typer.Argument(metavar="INPUT...", help="Files, folders, globs, or - for standard input."),
]
OutputFile = Annotated[
    str,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .csv, .jsonl or .parquet file. Without it, JSON Lines go to standard output.",
        show_default=False,
    ),
]
OutputFolder = Annotated[
    Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write in.")
]
Seed = Annotated[int, typer.Option(min=0, help="The same input and seed give the same tables.")]
Regions = Annotated[
    Path | None,
    typer.Option(metavar="FILE.geojson", help="Your own areas, in place of first-level regions."),
]

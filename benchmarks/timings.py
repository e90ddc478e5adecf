"""Every command, function and method, on 100 posts and on large or awkward input.

python benchmarks/timings.py DATA_FOLDER [TABLE]... [--posts 100000] [--cases NAME,NAME] [--cpu]

Run it twice after installing: the first run also compiles kernels.
"""

import os
import tempfile
from pathlib import Path

import timings_commands
import timings_formats
import timings_methods
import timings_shapes
from common import data_parser
from timings_posts import SHAPES

TABLES = {
    "start": (timings_commands.print_start, ()),
    "commands": (timings_commands.print_table, timings_commands.JOBS),
    "formats": (timings_formats.print_table, timings_formats.FORMATS),
    "shapes": (timings_shapes.print_table, SHAPES),
    "methods": (timings_methods.print_table, timings_methods.METHODS),
}


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("tables", nargs="*", help=f"{', '.join(TABLES)} (the last if named)")
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--cases", help="the rows to run, as they are named in the first column")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    arguments = parser.parse_args()
    if unknown := set(arguments.tables) - set(TABLES):
        parser.error(f"no such table: {unknown.pop()}")
    os.environ["TIMINGS_CLOCK"] = "cpu" if arguments.cpu else "wall"
    for name in arguments.tables or [name for name in TABLES if name != "methods"]:
        print_table, cases = TABLES[name]
        wanted = arguments.cases.split(",") if arguments.cases else cases
        with tempfile.TemporaryDirectory() as folder:
            chosen = [case for case in cases if case in wanted]
            print_table(arguments.data, Path(folder), arguments.posts, chosen)


if __name__ == "__main__":
    main()

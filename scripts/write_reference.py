"""Write docs/reference.md from the commands' help and the functions' signatures.

python scripts/write_reference.py
"""

import inspect
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

import isogloss
from isogloss.cli.app import app

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
SHARED = ("Reading", "Filters", "Kafka")  # panels of the help that are listed once
OPENING = """# Commands and functions

<!-- Written by scripts/write_reference.py. Change the help or the docstring, and run it. -->

`INPUT` is one or more [files, folders or globs](formats.md), or `-` for standard input. Messages
and progress go to standard error. A failure gives one message and exit status 1, or 2 for an
unknown option.

Each command has a Python twin, whose keywords are its options with `_` for `-`. A twin also takes a
polars or pandas frame, and writes files only if it is given `output`. A repeatable option is a list
there, and `NAME=VALUE` pairs may be a dict. `**options` are those of [Reading](#reading) and
[Filters](#filters). Twins print nothing: they raise `isogloss.IsoglossError`, and warn with
`isogloss.IsoglossWarning`. [`isogloss.spark`](cluster.md#from-python) has twins that return Spark
DataFrames.
"""


def reference() -> str:
    group: Any = get_command(app)
    commands = {name: group.get_command(None, name) for name in group.list_commands(None)}
    panels: dict[str, list[Any]] = {}
    parts = [OPENING, " · ".join(f"[{name}](#{name})" for name in commands) + "\n"]
    for name, command in commands.items():
        options = [p for p in command.params if p.param_type_name == "option" and not p.hidden]
        shared = {
            panel: members
            for panel in SHARED
            if (members := [option for option in options if option.rich_help_panel == panel])
        }
        panels = shared | panels
        own = [option for option in options if option.rich_help_panel not in SHARED]
        parts += [*_command(name, command, own, list(shared)), *_function(name)]
    for panel in filter(panels.get, SHARED):
        parts += [f"## {panel}\n", _table(panels[panel])]
    return "\n".join(parts)


def _command(name: str, command: Any, own: list[Any], panels: list[str]) -> Iterator[str]:
    usage = [_spelling(parameter, 1) for parameter in command.params if parameter.required]
    yield f"## {name}\n\n`{' '.join(['isogloss', name, *usage])}`\n\n{command.help}\n"
    yield _table([p for p in command.params if p.param_type_name == "argument" or p in own])
    if panels:
        yield f"Also {', '.join(f'[{panel}](#{panel.lower()})' for panel in panels)}.\n"


def _table(parameters: list[Any]) -> str:
    rows = [(f"`{_spelling(p)}`", _default(p), p.help or "") for p in parameters]
    cells = [[cell.replace("|", "\\|") for cell in row] for row in rows]
    lines = ["| Option | Default | Meaning |", "|---|---|---|"]
    return "\n".join([*lines, *(f"| {' | '.join(row)} |" for row in cells), ""])


def _spelling(parameter: Any, most: int | None = None) -> str:
    if parameter.param_type_name == "argument":
        return parameter.metavar
    names = ", ".join([*sorted(parameter.opts, key=len), *parameter.secondary_opts][:most])
    return names if parameter.is_flag else f"{names} {parameter.metavar or 'N'}"


def _default(parameter: Any) -> str:
    if isinstance(parameter.show_default, str):
        return parameter.show_default
    is_shown = parameter.show_default and not isinstance(parameter.default, bool | None)
    return f"`{parameter.default}`" if is_shown else ""


def _function(name: str) -> Iterator[str]:
    function = getattr(isogloss, name)
    signature = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    returned = signature.return_annotation
    kind = str(getattr(returned, "__name__", returned)).removeprefix("pl.")
    call = f"isogloss.{name}{inspect.Signature(bare)} -> {kind}"
    yield f"```text\n{textwrap.fill(call, 100, subsequent_indent='    ')}\n```\n"
    yield f"{inspect.getdoc(function)}\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")

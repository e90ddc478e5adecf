import inspect
import subprocess
import sys
from typing import get_type_hints

import pytest

import isogloss
from isogloss.cli.app import COMMANDS, app
from isogloss.read import ReadOptions

SLOW = {"polars", "numpy", "numba", "scipy", "shapely", "matplotlib", "jinja2"}
EXTRAS = {"torch", "sklearn", "transformers", "pandas", "pyarrow", "pyspark", "confluent_kafka"}
RUN = """
import shlex, sys
from isogloss.cli.app import main
for line in sys.argv[1:]:
    sys.argv = ["isogloss", *shlex.split(line)]
    try:
        main()
    except SystemExit as end:
        assert not end.code, line
"""


def imported(code, *arguments, folder=None):
    command = [sys.executable, "-c", f"{code}\nimport sys; print('\\0', *sys.modules)", *arguments]
    return set(subprocess.check_output(command, text=True, cwd=folder).split("\0")[1].split())


def test_importing_the_package_loads_no_library():
    assert not imported("import isogloss") & (SLOW | EXTRAS | {"typer", "rich"})


def test_help_loads_nothing_slow():
    modules = imported(RUN, "--help", "--version", *(f"{name} --help" for name in COMMANDS))
    assert "typer" in modules
    assert not modules & (SLOW | EXTRAS)


@pytest.mark.parametrize(
    ("command", "needless"),
    [
        ("geocode", {"matplotlib", "jinja2", "numba"}),
        ("sentiment", {"matplotlib", "jinja2", "shapely", "scipy.sparse"}),
    ],
)
def test_a_command_loads_only_what_it_needs(tmp_path, command, needless):
    (tmp_path / "posts.csv").write_text("text,profile_location\nwhat a lovely day it is,Leeds\n")
    line = f"{command} posts.csv -o rows.csv"
    modules = imported(RUN, line, folder=tmp_path)
    assert "polars" in modules
    assert not modules & (needless | EXTRAS)


@pytest.mark.parametrize("entry", app.registered_commands, ids=lambda entry: entry.name)
def test_a_command_has_the_options_and_defaults_of_its_python_twin(entry):
    def defaults(function):
        listed = inspect.signature(function).parameters.values()
        return {
            each.name: each.default
            for each in listed
            if each.default is not each.empty and each.name != "output"
        }

    twin = getattr(isogloss, entry.name)
    reads = "options" in inspect.signature(twin).parameters
    reading = dict.fromkeys(ReadOptions.__annotations__ if reads else ())
    assert defaults(entry.callback) == reading | defaults(twin)


@pytest.mark.parametrize(
    "line", ["demo --output", "analyze a.csv --output", "topics a.csv -o out --save-model"]
)
def test_an_empty_path_is_refused(line):
    with pytest.raises(isogloss.IsoglossError, match=f"{line.split()[-1]}: is empty"):
        app([*line.split(), ""], standalone_mode=False)


@pytest.mark.parametrize("name", ["analyze", "convert", "locate", "train", "evaluate", "stream"])
def test_a_twins_type_hints_resolve(name):
    hints = get_type_hints(getattr(isogloss, name))
    assert "spark" in hints
    assert "Iterator" not in str(hints["return"])

"""What `train` and `evaluate` share: finding a task's own function, and its options."""

from collections.abc import Mapping
from inspect import signature
from typing import Any

from isogloss.classify.task import TextTask
from isogloss.errors import IsoglossError
from isogloss.methods import load_method

_TEXT_TASKS = {
    "sentiment": "isogloss.tasks.sentiment:TASK",
    "dialect": "isogloss.tasks.dialect:TASK",
}


def run_task(
    task: str, functions: Mapping[str, str], input: Any, own: Mapping[str, Any], **shared: Any
) -> Any:
    """Call the task's function with those of `own` that were given, refusing any that it lacks."""
    function = load_method(task, functions, "TASK")
    given = {name: value for name, value in own.items() if value is not None}
    refuse(given.keys() - signature(function).parameters.keys(), f"to {task}")
    if task in _TEXT_TASKS:
        given["task"] = text_task(task)
    return function(input, **given, **shared)


def text_task(name: str) -> TextTask:
    return load_method(name, _TEXT_TASKS, "TASK")  # type: ignore[no-any-return]


def refuse(options: set[str], where: str) -> None:
    if options:
        option = min(options).replace("_", "-")
        raise IsoglossError(f"--{option}: does not apply {where}. Leave it out.")

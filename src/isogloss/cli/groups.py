"""Options in groups: a class's annotated attributes, which commands take on and pass along."""

import inspect
from collections.abc import Callable, Iterator
from copy import copy
from functools import wraps
from typing import Annotated, Any, get_args

from isogloss.errors import IsoglossError

Command = Callable[..., None]


def with_options(*groups: type) -> Callable[[Command], Command]:
    """Put the groups' options in place of a command's `**given`, which gets those that have a
    value. A group's docstring, if it has one, heads its panel in the help."""
    added = {parameter.name: parameter for group in groups for parameter in _parameters(group)}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def wrapped(**arguments: Any) -> None:
            for parameter in parameters:
                if arguments.get(parameter.name) == "":
                    _refuse_empty_path(parameter)
            command(**{n: v for n, v in arguments.items() if n not in added or v is not None})

        own = [p for p in inspect.signature(command).parameters.values() if p.kind != p.VAR_KEYWORD]
        parameters = [*own, *added.values()]
        wrapped.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapped.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return wrapped

    return decorate


def _refuse_empty_path(parameter: inspect.Parameter) -> None:
    """A shell gives one for a variable that is not set, and it must not mean "write nothing"."""
    if (get_args(parameter.annotation)[1].metavar or "").startswith(("FILE", "DIR")):
        raise IsoglossError(f"--{parameter.name.replace('_', '-')}: is empty. Give it a path.")


def _parameters(group: type) -> Iterator[inspect.Parameter]:
    for name, annotation in inspect.get_annotations(group).items():
        kind, shared = get_args(annotation)
        option = copy(shared)
        option.rich_help_panel = group.__doc__
        yield inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=getattr(group, name, None),
            annotation=Annotated[kind, option],
        )

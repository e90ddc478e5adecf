"""The options for reading and filtering posts, which every command with an input shares."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

_READING, _FILTERS = "Reading", "Filters"

# Name: type, panel, metavar, help.
_OPTIONS: dict[str, tuple[Any, str, str | None, str]] = {
    "column": (list[str], _READING, "FIELD=NAME", "The column that holds a field, such as text=body. Repeatable."),
    "timezone": (str, _READING, "ZONE", "The zone of periods, and of times that name none. UTC without it."),
    "date_order": (str, _READING, "dmy|mdy", "How to read 01/02/2020, where the column does not settle it."),
    "encoding": (str, _READING, "NAME", "The input's encoding, where it is not detected rightly."),
    "keyword": (list[str], _FILTERS, "WORDS", "Keep posts with any of these words: flu,vaccin*. Repeatable."),
    "lang": (list[str], _FILTERS, "CODES", "Keep posts in these languages: en,ar. Use und for unknown."),
    "since": (str, _FILTERS, "DATE", "Keep posts from this day or time on."),
    "until": (str, _FILTERS, "DATE", "Keep posts up to the end of this day, or before this time."),
    "min_posts": (int, _FILTERS, "N", "Keep authors with this many posts after the other filters."),
    "min_followers": (int, _FILTERS, "N", "Leave out authors known to have fewer followers."),
    "max_followers": (int, _FILTERS, "N", "Leave out authors known to have more followers."),
    "reposts": (bool, _FILTERS, None, "Keep reposts (the default), or leave them out."),
}  # fmt: skip


def with_read_options(command: Callable[..., None]) -> Callable[..., None]:
    """Put the reading options in place of a command's `**options`. It gets only those given."""

    @wraps(command)
    def wrapped(**arguments: Any) -> None:
        command(**{n: v for n, v in arguments.items() if n not in _OPTIONS or v is not None})

    signature = inspect.signature(command)
    own = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
    parameters = [*own, *(_parameter(name, *option) for name, option in _OPTIONS.items())]
    wrapped.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    wrapped.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapped


def _parameter(
    name: str, kind: Any, panel: str, metavar: str | None, help: str
) -> inspect.Parameter:
    option = typer.Option(metavar=metavar, help=help, rich_help_panel=panel, show_default=False)
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None,
        annotation=Annotated[kind | None, option],
    )

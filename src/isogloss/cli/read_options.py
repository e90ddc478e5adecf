"""The options for reading and filtering posts, which every command with an input shares."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer


def _option(kind: Any, panel: str, metavar: str | None, help: str) -> Any:
    option = typer.Option(metavar=metavar, help=help, rich_help_panel=panel, show_default=False)
    return Annotated[kind | None, option]


def _reading(kind: Any, metavar: str, help: str) -> Any:
    return _option(kind, "Reading", metavar, help)


def _filter(kind: Any, metavar: str | None, help: str) -> Any:
    return _option(kind, "Filters", metavar, help)


_OPTIONS = {
    "column": _reading(list[str], "FIELD=NAME", "A field's column, such as text=body. Repeatable."),
    "timezone": _reading(str, "ZONE", "The zone of periods and of times without one (UTC)."),
    "date_order": _reading(str, "dmy|mdy", "How to read 01/02/2020, if the column cannot tell."),
    "encoding": _reading(str, "NAME", "The input's encoding, if it is not detected rightly."),
    "keyword": _filter(list[str], "WORDS", "Keep posts with any of these words: flu,vaccin*."),
    "lang": _filter(list[str], "CODES", "Keep posts in these languages: en,ar. Unknown is und."),
    "since": _filter(str, "DATE", "Keep posts from this day or time on."),
    "until": _filter(str, "DATE", "Keep posts to the end of this day, or before this time."),
    "min_posts": _filter(int, "N", "Keep authors with this many posts after the other filters."),
    "min_followers": _filter(int, "N", "Leave out authors known to have fewer followers."),
    "max_followers": _filter(int, "N", "Leave out authors known to have more followers."),
    "reposts": _filter(bool, None, "Keep reposts (the default), or leave them out."),
}


def with_read_options(command: Callable[..., None]) -> Callable[..., None]:
    """Put the reading options in place of a command's `**options`. It gets only those given."""

    @wraps(command)
    def wrapped(**arguments: Any) -> None:
        command(**{n: v for n, v in arguments.items() if n not in _OPTIONS or v is not None})

    signature = inspect.signature(command)
    own = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
    parameters = [*own, *map(_parameter, _OPTIONS)]
    wrapped.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    wrapped.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapped


def _parameter(name: str) -> inspect.Parameter:
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, default=None, annotation=_OPTIONS[name])

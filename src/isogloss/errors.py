"""The error and the warning that users see."""

import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager


class IsoglossError(Exception):
    """A fault that the user can mend. The message gives the value, the cause and the next step."""


class IsoglossWarning(UserWarning):
    """Something about the input that changes how far to trust a result."""


def warn(message: str) -> None:
    warnings.warn(message, IsoglossWarning, stacklevel=2)


def check_choice(option: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise IsoglossError(f"{option} {value}: not known. Choose from {', '.join(choices)}.")


@contextmanager
def needing_extra(extra: str, asker: str) -> Iterator[None]:
    """Around the import of a library that only one of the extras installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise IsoglossError(
            f'{asker}: needs {error.name}. In the project\'s folder, run: pip install ".[{extra}]"'
        ) from error

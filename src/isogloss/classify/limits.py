"""The values that the methods' settings may take."""

import math
from collections.abc import Mapping
from typing import Any

from isogloss.errors import IsoglossError

_SHARES = {"dropout"}
_MAY_BE_ZERO = {"seed", "frozen_layers", "dimensions", "language_epochs", "weight_decay"}


def check_numbers(settings: Mapping[str, Any]) -> None:
    for name, value in settings.items():
        if isinstance(value, bool) or not isinstance(value, int | float):
            continue
        if name in _SHARES:
            fits, wanted = 0 <= value < 1, "from 0 to below 1"
        elif name in _MAY_BE_ZERO:
            fits, wanted = value >= 0, "of 0 or more"
        else:
            fits, wanted = 0 < value < math.inf, "above 0"
        if not fits:
            raise IsoglossError(f"--setting {name}={value}: out of range. Give a number {wanted}.")

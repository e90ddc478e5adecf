"""What to tell a user whose table lacks a column."""

import re
from collections.abc import Sequence

_HINTS = {
    "text": "text|body|tweet|content|msg|message|post",
    "profile_location": "loc|city|place|home",
}
_MOST_SHOWN, _LONGEST_SHOWN = 20, 30


def no_such_column(name: str, headers: Sequence[str]) -> str:
    return f"no column {name} among {_listed(headers)}. Check its spelling."


def no_column_for(field: str, headers: Sequence[str]) -> str:
    hint = re.compile(_HINTS.get(field, field), re.IGNORECASE)
    names = (header for header in headers if re.fullmatch(r"[\w.-]{1,30}", header))
    likely = next(filter(hint.search, names), "NAME")
    return f"no {field} column among {_listed(headers)}. Name it with --column {field}={likely}."


def _listed(headers: Sequence[str]) -> str:
    shown = ["".join(filter(str.isprintable, h[:_LONGEST_SHOWN])) for h in headers if h]
    return ", ".join(shown[:_MOST_SHOWN] + ["..."] * (len(shown) > _MOST_SHOWN)) or "its fields"

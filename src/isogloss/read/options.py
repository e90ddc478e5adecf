"""The options that every command takes for reading, as given and as checked."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import Any, TypedDict
from zoneinfo import ZoneInfo

import polars as pl

from isogloss.errors import IsoglossError, check_choice
from isogloss.methods import method_names
from isogloss.posts import POST_SCHEMA
from isogloss.text.language_codes import language_codes

DATE_ORDERS = ("dmy", "mdy")
NAMEABLE_FIELDS = (*POST_SCHEMA, "lat_lon", "lon_lat")


class ReadOptions(TypedDict, total=False):
    column: Mapping[str, str] | Sequence[str] | str | None  # field to name, or "text=body"
    timezone: str | None  # of periods, and of timestamps that name no zone
    date_order: str | None  # dmy or mdy, where the column does not settle it
    encoding: str | None
    keyword: Sequence[str] | str | None
    lang: Sequence[str] | str | None
    since: str | date | None
    until: str | date | None  # a bare date includes that day
    min_posts: int | None
    min_followers: int | None
    max_followers: int | None
    reposts: bool | None


@dataclass(frozen=True)
class Settings:
    column: Mapping[str, str] = field(default_factory=dict)
    timezone: str = "UTC"
    date_order: str | None = None
    encoding: str | None = None
    keyword: Sequence[str] = ()
    lang: Sequence[str] = ()
    since: datetime | None = None
    until: datetime | None = None  # the first moment left out
    min_posts: int = 1
    min_followers: int | None = None
    max_followers: int | None = None
    reposts: bool = True
    # What the command asks for, rather than its user.
    needs: Sequence[str] = ("text",)
    extra: Sequence[str] = ()
    every_row: bool = False
    language: bool = True
    dates: bool = True


def check_options(options: Mapping[str, Any], **asked: Any) -> Settings:
    for name in options:
        check_choice("option", name, ReadOptions.__annotations__)
    given = {name: value for name, value in options.items() if value is not None}
    zone = _zone(given.get("timezone", "UTC"))
    given["timezone"] = zone.key
    given["column"] = _columns(given.get("column", ()))
    given["keyword"] = _listed(given.get("keyword", ()))
    given["lang"] = _languages(_listed(given.get("lang", ())))
    if "date_order" in given:
        check_choice("--date-order", given["date_order"], DATE_ORDERS)
    if "encoding" in given:
        given["encoding"] = _encoding(given["encoding"])
    for name in {"since", "until"} & given.keys():
        given[name] = _moment(name, given[name], zone)
    needs_dates = asked.get("dates", True) and not asked.get("every_row")
    asked["dates"] = needs_dates or bool(given.keys() & {"since", "until"})
    return Settings(**given, **asked)


def _listed(value: Sequence[str] | str) -> list[str]:
    return list(filter(None, method_names(value)))


def _languages(names: list[str]) -> list[str]:
    codes = language_codes(pl.Series(names, dtype=pl.String)).to_list()
    for name, code in zip(names, codes, strict=True):
        if code is None and name != "und":
            raise IsoglossError(f"--lang {name}: not a language. Give a code, such as en or ar.")
    return [code or "und" for code in codes]


def _columns(given: Mapping[str, str] | Sequence[str] | str) -> dict[str, str]:
    if isinstance(given, Mapping):
        given = [f"{field}={name}" for field, name in given.items()]
    columns = {}
    for pair in [given] if isinstance(given, str) else given:
        field, _, name = (part.strip() for part in pair.partition("="))
        if not name:
            raise IsoglossError(f"--column {pair}: write it as FIELD=NAME, such as text=body.")
        check_choice("--column", field, NAMEABLE_FIELDS)
        columns[field] = name
    return columns


def _zone(name: str) -> ZoneInfo:
    try:
        pl.Series([], dtype=pl.Datetime).dt.replace_time_zone(str(name))
        return ZoneInfo(str(name))
    except (KeyError, ValueError, OSError, pl.exceptions.PolarsError):
        raise IsoglossError(
            f"--timezone {name}: no such time zone. Give a name such as Europe/Amsterdam or UTC."
        ) from None


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise IsoglossError(
            f"--encoding {name}: no such encoding. Give one such as utf-8, cp1252 or shift_jis."
        ) from None
    return codecs.lookup(name).name


def _moment(option: str, value: str | date, zone: ZoneInfo) -> datetime:
    try:
        if isinstance(value, str):
            value = (date if len(value) <= 10 else datetime).fromisoformat(value)
    except ValueError:
        raise IsoglossError(
            f"--{option} {value}: not a date. Write it as 2020-03-16 or 2020-03-16T12:00."
        ) from None
    if not isinstance(value, datetime):
        value = datetime.combine(value, time()) + timedelta(days=option == "until")
    return value.replace(tzinfo=value.tzinfo or zone).astimezone(ZoneInfo("UTC"))

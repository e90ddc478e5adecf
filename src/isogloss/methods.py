"""Methods by name, and their settings."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from inspect import Parameter, signature
from math import isfinite
from typing import Any

from isogloss.errors import IsoglossError, check_choice, needing_extra

Settings = Mapping[str, Any] | Sequence[str] | str | None
_SWITCHES = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}


def load_method(name: str, table: Mapping[str, str], option: str = "--method") -> Any:
    """Import the class that `table` gives as "module:Class". Most need torch, so none is loaded
    until it is named."""
    check_choice(option, name, table)
    module, _, attribute = table[name].partition(":")
    with needing_extra("neural", f"{option} {name}"):
        return getattr(import_module(module), attribute)


def listed(given: str | Sequence[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else list(given or ())


def method_names(given: str | Sequence[str] | None) -> list[str]:
    """Read a repeatable option whose values may also be joined by commas."""
    return list(dict.fromkeys(name.strip() for names in listed(given) for name in names.split(",")))


def default_settings(method: type, interface: type) -> dict[str, Any]:
    """A method's settings are the keywords that its constructor adds to the interface's."""
    shared = signature(interface.__init__).parameters  # type: ignore[misc]
    return {
        name: parameter.default
        for name, parameter in signature(method).parameters.items()
        if name not in shared and parameter.default is not Parameter.empty
    }


def setting_pairs(given: Settings) -> list[tuple[str, str]]:
    """Return each NAME and VALUE, from any of the forms that `setting` takes."""
    if isinstance(given, Mapping):
        given = [f"{name}={value}" for name, value in given.items()]
    parts = (pair.partition("=") for pair in listed(given))
    return [(name.strip().replace("-", "_"), value.strip()) for name, _, value in parts]


def checked_settings(
    defaults: Mapping[str, Any], given: Settings, option: str = "--setting"
) -> dict[str, Any]:
    """Read NAME=VALUE pairs as the types of the defaults."""
    settings = {}
    for name, value in setting_pairs(given):
        if not defaults:
            raise IsoglossError(f"{option} {name}: this method has no settings. Leave it out.")
        check_choice(option, name, defaults)
        kind = type(defaults[name])
        try:
            settings[name] = _SWITCHES[value.lower()] if kind is bool else kind(value)
            if kind is float and not isfinite(settings[name]):
                raise ValueError(value)
        except (KeyError, ValueError):
            example = "on or off" if kind is bool else f"a value such as {defaults[name]}"
            raise IsoglossError(
                f"{option} {name}={value}: not understood. Give {example}."
            ) from None
    return settings

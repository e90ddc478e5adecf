"""The table of methods, and their settings."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from inspect import signature
from typing import Any

from isogloss.errors import IsoglossError, check_choice
from isogloss.tasks.locate.locator import Locator

# Each loads only when named, since most need torch.
METHODS = {
    "fused": "isogloss.tasks.locate.fused:FusedLocator",
    "gcn": "isogloss.tasks.locate.paper.gcn:GcnLocator",
    "dcca": "isogloss.tasks.locate.paper.dcca:DccaLocator",
    "featconcat": "isogloss.tasks.locate.paper.featconcat:FeatConcatLocator",
    "propagation": "isogloss.tasks.locate.paper.propagation:PropagationLocator",
    "mlp": "isogloss.tasks.locate.paper.mlp:MlpLocator",
}

Settings = Mapping[str, Any] | Sequence[str] | str | None
_SWITCHES = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}


def method_class(name: str) -> type[Locator]:
    check_choice("--method", name, METHODS)
    module, _, attribute = METHODS[name].partition(":")
    try:
        return getattr(import_module(module), attribute)  # type: ignore[no-any-return]
    except ModuleNotFoundError as error:
        raise IsoglossError(
            f"--method {name}: needs {error.name}. In the project's folder, run: "
            'pip install ".[neural]"'
        ) from error


def checked_settings(method: type[Locator], given: Settings) -> dict[str, Any]:
    """Read NAME=VALUE pairs as the types of the method's own defaults."""
    shared = signature(Locator.__init__).parameters
    defaults = {n: p.default for n, p in signature(method).parameters.items() if n not in shared}
    if isinstance(given, Mapping):
        given = [f"{name}={value}" for name, value in given.items()]
    settings = {}
    for pair in [given] if isinstance(given, str) else given or ():
        name, _, value = (part.strip() for part in pair.partition("="))
        check_choice("--setting", name.replace("-", "_"), defaults)
        name = name.replace("-", "_")
        kind = type(defaults[name])
        try:
            settings[name] = _SWITCHES[value.lower()] if kind is bool else kind(value)
        except (KeyError, ValueError):
            example = "on or off" if kind is bool else f"a value such as {defaults[name]}"
            raise IsoglossError(f"--setting {pair}: not understood. Give {example}.") from None
    return settings

"""The methods to compare, each with those of the settings that it has."""

from collections.abc import Sequence
from typing import Any

from isogloss.compare.evaluation import SAVED
from isogloss.compare.settings import refuse_unused
from isogloss.errors import IsoglossError
from isogloss.methods import Settings, default_settings, method_names, setting_pairs
from isogloss.output import StrPath
from isogloss.places.atlas import Atlas
from isogloss.tasks.locate import Locating
from isogloss.tasks.locate.locator import Locator
from isogloss.tasks.locate.methods import method_class


class Entrants:
    def __init__(
        self,
        atlas: Atlas,
        methods: str | Sequence[str] | None,
        setting: Settings,
        model: StrPath | None,
        preset: str | None = None,
        **shared: Any,
    ) -> None:
        """`shared` are the keywords of `Locating` that every method gets."""
        self._atlas, self._model, self._shared = atlas, model, shared
        self.methods = method_names(methods) or ([] if model else ["fused"])
        self.names = self.methods + ([SAVED] if model else [])
        self._settings = dict(setting_pairs(setting))
        # If no method has the preset, each is given it, and refuses it.
        having = [name for name in self.methods if hasattr(method_class(name), "PAPER")]
        self._presets = dict.fromkeys(having or self.names, preset)

    def check(self, also: Sequence[str] = (), *, refitted: bool = False) -> None:
        """Refuse now what would fail after long work, and any setting that would be ignored."""
        methods = list(dict.fromkeys([*self.methods, *also]))
        refuse_unused("--setting", self._settings, {name: _known(name) for name in methods})
        if sum("export" in self._settings_of(method) for method in methods) * (1 + refitted) > 1:
            raise IsoglossError(
                "--setting export: several fits would write the same file. Leave it out, or "
                "evaluate one such method, without --sweep labels."
            )
        for name in [*self.names, *also]:
            self.make(name)

    def _settings_of(self, method: str) -> dict[str, Any]:
        own = _known(method)
        return {name: value for name, value in self._settings.items() if name in own}

    def make(self, name: str, **overriding: Any) -> Locating:
        preset = self._presets.get(name)
        if name == SAVED and self._model:
            return Locating(self._atlas, model=self._model, preset=preset, **self._shared)
        setting = self._settings_of(name) | overriding
        return Locating(self._atlas, method=name, setting=setting, preset=preset, **self._shared)


def _known(method: str) -> dict[str, Any]:
    return default_settings(method_class(method), Locator)

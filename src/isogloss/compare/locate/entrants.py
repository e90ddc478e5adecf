"""The methods to compare, each with those of the settings that it has."""

from collections.abc import Sequence
from inspect import signature
from typing import Any

from isogloss.compare.evaluation import SAVED
from isogloss.errors import IsoglossError
from isogloss.methods import Settings, method_names, setting_pairs
from isogloss.output import StrPath
from isogloss.places.atlas import Atlas
from isogloss.tasks.locate import Locating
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
        taken = {setting for method in methods for setting in self._settings_of(method)}
        for setting in self._settings.keys() - taken:
            raise IsoglossError(
                f"--setting {setting}: not a setting of {' or '.join(methods) or 'a saved model'}. "
                "Leave it out, or add its method with --method."
            )
        if sum("export" in self._settings_of(method) for method in methods) * (1 + refitted) > 1:
            raise IsoglossError(
                "--setting export: several fits would write the same file. Leave it out, or "
                "evaluate one such method, without --sweep labels."
            )
        for name in [*self.names, *also]:
            self.make(name)

    def _settings_of(self, method: str) -> dict[str, Any]:
        own = signature(method_class(method)).parameters
        return {name: value for name, value in self._settings.items() if name in own}

    def make(self, name: str, **overriding: Any) -> Locating:
        preset = self._presets.get(name)
        if name == SAVED and self._model:
            return Locating(self._atlas, model=self._model, preset=preset, **self._shared)
        setting = self._settings_of(name) | overriding
        return Locating(self._atlas, method=name, setting=setting, preset=preset, **self._shared)

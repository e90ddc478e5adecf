"""Reading `--sweep` for the text classifiers."""

from collections.abc import Mapping
from math import prod

from isogloss.errors import IsoglossError
from isogloss.methods import Settings, method_names, setting_pairs

MAX_FITS = 64


def swept_values(sweep: Settings) -> dict[str, list[str]]:
    if isinstance(sweep, Mapping):
        sweep = {
            name: ",".join(map(str, values)) if isinstance(values, list | tuple | range) else values
            for name, values in sweep.items()
        }
    steps: dict[str, list[str]] = {}
    for name, values in setting_pairs(sweep):
        if not values:
            raise IsoglossError(f"--sweep {name}: has no values. Write it as {name}=V1,V2.")
        steps[name] = method_names([*steps.get(name, ()), values])
    if (fits := prod(map(len, steps.values()))) > MAX_FITS:
        raise IsoglossError(
            f"--sweep: these values make {fits:,} combinations, and the limit is {MAX_FITS}. "
            "Sweep one setting at a time."
        )
    return steps

"""Settings in a comparison: each goes to every method that has it."""

from collections.abc import Collection, Iterable, Mapping

from isogloss.errors import IsoglossError


def refuse_unused(
    option: str, names: Iterable[str], by_method: Mapping[str, Collection[str]]
) -> None:
    """Refuse a setting that none of the methods has, since it would be ignored."""
    known = list(dict.fromkeys(name for own in by_method.values() for name in own))
    for name in sorted(set(names) - set(known)):
        methods = " or ".join(by_method) or "a model that is already trained"
        choice = f"Choose from {', '.join(known)}" if known else "Leave it out"
        raise IsoglossError(
            f"{option} {name}: not a setting of {methods}. {choice}, or add its method with "
            "--method."
        )

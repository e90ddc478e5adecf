"""`kernel`: the decorator of hot loops, which numba compiles on first use and keeps on disk."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from hashlib import sha256
from inspect import getfile, ismodule
from pathlib import Path
from types import CodeType
from typing import Any, TypeVar, overload

import numpy as np
from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys

from isogloss.errors import warn

F = TypeVar("F", bound=Callable[..., Any])


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(**options: Any) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Use it bare, or with `njit`'s options. A kernel releases the interpreter lock."""
    if function is None:
        return partial(kernel, **options)
    compiled: Any = njit(nogil=True, **options)(function)
    try:
        compiled._cache = _Cache(function)  # type: ignore[no-untyped-call]
    except RuntimeError:
        warn(
            "No folder can keep compiled code, so every run compiles it again. Set "
            "NUMBA_CACHE_DIR to a folder that you can write in."
        )
    return compiled


class _Cache(FunctionCache):
    """numba's cache, which is beside the source, or the user's if that folder is read-only."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba would first import all that compiling needs, which takes longer than a small run.
        # Compiled code links only to its allocator and to the secret that strings are hashed with.
        import numba.cpython.hashing  # noqa: F401

        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        # numba watches a kernel's own file alone, so an upgrade could leave old helpers in it.
        digest = sha256(b"".join(_built_in(self._py_func, set()))).hexdigest()
        return *super()._index_key(sig, codegen), digest  # type: ignore[no-untyped-call]


def _built_in(function: Any, seen: set[Any]) -> Iterator[bytes]:
    """Yield what is compiled into a function: the constants and the helpers that it names."""
    if function in seen:
        return
    seen.add(function)
    yield _source(getfile(function))
    for value in map(function.__globals__.get, _names(function.__code__)):
        if ismodule(value):
            if value.__name__.startswith(f"{__package__}."):
                yield _source(getfile(value))
        elif isinstance(value, int | float | str | tuple | np.dtype | np.generic | np.ndarray):
            yield value.tobytes() if isinstance(value, np.ndarray) else repr(value).encode()
        elif type(value).__module__.startswith("numba.") and hasattr(value, "__wrapped__"):
            yield from _built_in(value.__wrapped__, seen)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):  # a comprehension or an inner function
            yield from _names(inner)


@cache
def _source(path: str) -> bytes:
    return sha256(Path(path).read_bytes()).digest()


# numba counts references to arrays with an atomic step at each call and slice. Loops that allocate
# nothing can do without: an `uncounted` kernel, and the `inlined` helpers that kernels call.
_UNCOUNTED: dict[str, Any] = {"_nrt": False}
_PRIVATE: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
uncounted = kernel(**_UNCOUNTED)
# For floats: it may add them in any order, many at once, and does not check for division by 0.
uncounted_sums = kernel(fastmath=True, error_model="numpy", **_UNCOUNTED)
inlined = njit(forceinline=True, **_UNCOUNTED, **_PRIVATE)

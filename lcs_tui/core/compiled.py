"""The decorator for all compiled code. It puts off importing numba until the first call."""

import hashlib
from collections.abc import Callable
from functools import cache, cached_property, update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


@cache
def engine_fingerprint() -> str:
    """A hash of all the source that can decide a run."""
    package = Path(__file__).parent.parent
    digest = hashlib.sha256()
    for folder in ("core", "learners", "worlds"):
        for source in sorted((package / folder).rglob("*.py")):
            digest.update(source.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:16]


class _Compiled:
    def __init__(self, function: Callable[..., Any], inline: bool = True) -> None:
        self._function, self._inline = function, inline
        update_wrapper(self, function)

    @cached_property
    def _entry(self) -> Any:
        from lcs_tui.core import jit

        return jit.for_python(self._function, engine_fingerprint())

    @cached_property
    def _numba_type_(self) -> Any:
        """How numba sees this function when other compiled code calls it."""
        from lcs_tui.core import jit

        # Kept here because its type holds it only weakly.
        self._inner = jit.for_compiled_code(self._function, engine_fingerprint(), self._inline)
        return jit.type_of(self._inner)

    def __call__(self, *arguments: Any) -> Any:
        return self._entry(*arguments)


def compiled(function: F) -> F:
    """Compiles `function` on first use. It may not allocate, and no array bounds are checked."""
    return cast(F, _Compiled(function))


def seldom(function: F) -> F:
    """Like `compiled`, but called and not inlined, which spares the compiler for code that rarely runs."""
    return cast(F, _Compiled(function, inline=False))


def view(function: F) -> F:
    """For a function that returns part of an array. Without reference counts numba allows that only when inlined."""
    inlined: Any = _Compiled(function)
    inlined.py_func, inlined.targetoptions = function, {"inline": "always"}
    return cast(F, inlined)

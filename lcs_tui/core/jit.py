"""Everything that touches numba: its options, its cache, and how worlds and learners plug in."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import numba
import platformdirs
from filelock import FileLock
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import cpu_target
from numba.extending import intrinsic, overload, overload_method

from lcs_tui.core.driver import LearnerState, WorldState

# Without reference counts (_nrt) and zero-division checks a cycle runs up to twice as fast.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Fragment(JITCodeLibrary):  # type: ignore[misc]
    """Code that only other compiled code calls. It is optimised and turned into machine code once, with its caller."""

    _final_module: Any

    def _optimize_final_module(self) -> None:
        code = self._shared_module = self._final_module
        for function in code.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = "linkonce_odr"
        # numba still wants somewhere to store the function's environment.
        environments = (str(each) for each in code.global_variables if "NumbaEnv" in each.name)
        self._final_module = llvm.parse_assembly("\n".join(environments))


class _FragmentCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _library: Any, *rest: Any) -> None:
        library = _Fragment(target.codegen(), "fragment")
        library.enable_object_caching()
        super().__init__(typing, target, library, *rest)


INNER = OPTIONS | {"pipeline_class": _FragmentCompiler, "no_cpython_wrapper": True}


def _dispatcher(function: Callable[..., Any], fingerprint: str, options: dict[str, Any]) -> Any:
    home = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("lcs-tui"))
    theirs = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(home / (fingerprint + ("-checked" if numba.config.BOUNDSCHECK else "")))
    try:
        dispatcher = numba.njit(cache=True, **options)(function)
    finally:
        numba.config.CACHE_DIR = theirs
    save = dispatcher._cache.save_overload

    def save_in_turn(signature: Any, code: Any) -> None:
        # Two processes that compile at once could otherwise file different code under one name.
        with suppress(OSError), FileLock(Path(dispatcher.stats.cache_path) / "lock"):
            save(signature, code)

    dispatcher._cache.save_overload = save_in_turn
    return dispatcher


def for_python(function: Any, fingerprint: str) -> Any:
    """`function` as Python calls it, under a cache name of its own."""
    entry = FunctionType(function.__code__, function.__globals__, function.__name__, function.__defaults__)
    entry.__qualname__ = function.__qualname__ + "_entry"
    return _dispatcher(entry, fingerprint, OPTIONS | {"nogil": True})


def for_compiled_code(function: Callable[..., Any], fingerprint: str, inline: bool) -> Any:
    """`function` as compiled code calls it. Most are inlined: passing a state costs more than running a phase."""
    if function.__name__ in INSTRUCTIONS:
        return INSTRUCTIONS[function.__name__]
    dispatcher = _dispatcher(function, fingerprint, INNER | {"forceinline": inline})
    template = dispatcher.get_call_template
    # Otherwise every different constant argument compiles another copy.
    dispatcher.get_call_template = lambda args, kws: template(
        tuple(map(types.unliteral, args)), {name: types.unliteral(arg) for name, arg in dict(kws).items()}
    )
    return dispatcher


def type_of(callee: Any) -> Any:
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(callee)


def _lowest_bit(context: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, args: builder.cttz(
        args[0], context.get_constant(types.boolean, False)
    )


def _count_bits(context: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, args: builder.ctpop(args[0])


# Functions of core.bits that are one machine instruction.
INSTRUCTIONS = {"lowest_bit": intrinsic(_lowest_bit), "count_bits": intrinsic(_count_bits)}


def _float_of_bool(x: Any) -> Any:
    return (lambda x: 1.0 if x else 0.0) if isinstance(x, types.Boolean) else None


overload(float, strict=False)(_float_of_bool)  # numba has int(True), but not float(True)


def _plug_in(method: Callable[..., Any]) -> None:
    """Lets compiled code call that method of whichever state it is given."""

    @wraps(method)
    def choose(state: Any, *arguments: Any) -> Any:
        return getattr(state.instance_class, method.__name__, None)

    overload_method(types.BaseNamedTuple, method.__name__, strict=False, jit_options=INNER | {"forceinline": True})(
        choose
    )


for _method in (LearnerState.advance, WorldState.start, WorldState.sense, WorldState.act):
    _plug_in(_method)

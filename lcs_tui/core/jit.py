"""Everything that touches numba: its options, its cache, and how worlds and learners plug in."""

import gc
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
from numba.core import cgutils
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import cpu_target
from numba.extending import intrinsic, overload, overload_method

from lcs_tui.core.driver import LearnerState
from lcs_tui.core.plug import WorldState
from lcs_tui.core.pointers import StatePointer
from lcs_tui.core.port import new_port
from lcs_tui.core.random import Random

# Without reference counts (_nrt) and zero-division checks a cycle runs up to twice as fast.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
NEEDLESS = {
    "InlineClosureLikes",
    "MakeFunctionToJitFunction",
    "WithLifting",
    "FindLiterallyCalls",
    "LiteralUnroll",
    "LiteralPropagationSubPipelinePass",
    "NopythonRewrites",
}
"""numba's passes for what our compiled code never has: inner functions, `with`, literal types, array arithmetic."""


class _Library(JITCodeLibrary):
    _final_module: Any

    def _optimize_functions(self, module: Any) -> None:
        """Just enough to keep the code small until the whole program is optimised."""
        module.data_layout = self._codegen._data_layout
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        passes.run(module, self._codegen._pass_builder())


class _Fragment(_Library):
    """Code that only other compiled code calls. It is optimised and turned into machine code once, with its caller."""

    def _optimize_final_module(self) -> None:
        code = self._shared_module = self._final_module
        for function in code.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = "linkonce_odr"
        # numba still wants somewhere to store the function's environment.
        environments = (str(each) for each in code.global_variables if "NumbaEnv" in each.name)
        self._final_module = llvm.parse_assembly("\n".join(environments))


class _Program(_Library):
    """Code that Python calls, with all its fragments. Being private, any with a single caller is inlined."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = "internal"
        # Unrolling and the highest level add a tenth to the wait, and little to the speed.
        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_vectorization, tuning.slp_vectorization = True, False
        tuning.loop_unrolling = tuning.loop_interleaving = False
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


def _compiler_for(kind: type) -> type:
    class Pipeline(Compiler):
        def __init__(self, typing: Any, target: Any, _library: Any, *rest: Any) -> None:
            library = kind(target.codegen(), kind.__name__)
            library.enable_object_caching()
            super().__init__(typing, target, library, *rest)

        def define_pipelines(self) -> list[Any]:
            (pipeline,) = super().define_pipelines()
            pipeline.passes = [each for each in pipeline.passes if each[0].__name__ not in NEEDLESS]
            pipeline.finalize()
            return [pipeline]

    return Pipeline


INNER = OPTIONS | {"pipeline_class": _compiler_for(_Fragment), "no_cpython_wrapper": True}
OUTER = OPTIONS | {"pipeline_class": _compiler_for(_Program), "nogil": True}


def _dispatcher(function: Callable[..., Any], fingerprint: str, options: dict[str, Any]) -> Any:
    home = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("lcs-tui"))
    with suppress(OSError):
        home.mkdir(parents=True, exist_ok=True)
    if not os.access(home, os.W_OK):
        return numba.njit(**options)(function)  # numba would fall back on a folder that is not keyed on the source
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
    dispatcher = _dispatcher(entry, fingerprint, OUTER)
    compile_for = dispatcher.compile

    def compile_undisturbed(signature: Any) -> Any:
        # The compiler makes millions of objects, and scanning them over and over takes a tenth of its time.
        collecting = gc.isenabled()
        gc.disable()
        try:
            return compile_for(signature)
        finally:
            if not gc.get_freeze_count():  # this makes them old without a scan
                gc.freeze()
                gc.unfreeze()
            if collecting:
                gc.enable()

    dispatcher.compile = compile_undisturbed
    return dispatcher


def _plain(argument: Any) -> Any:
    """Otherwise every different constant, and every width of integer, compiles another copy of a function."""
    kind = types.unliteral(argument)
    return types.int64 if isinstance(kind, types.Integer) and kind.bitwidth < 64 else kind


def for_compiled_code(function: Callable[..., Any], fingerprint: str) -> Any:
    """`function` as compiled code calls it."""
    if function.__name__ in INSTRUCTIONS:
        return INSTRUCTIONS[function.__name__]
    dispatcher = _dispatcher(function, fingerprint, INNER)
    template = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, kws: template(
        tuple(map(_plain, args)), {name: _plain(arg) for name, arg in dict(kws).items()}
    )
    return dispatcher


def pointer_to(state: Any) -> Any:
    return StatePointer(numba.typeof(state))


def type_of(callee: Any) -> Any:
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(callee)


def _lowest_bit(context: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, args: builder.cttz(
        args[0], context.get_constant(types.boolean, False)
    )


def _count_bits(context: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, args: builder.ctpop(args[0])


_PORT, _RANDOM = pointer_to(new_port(1, 1, True, 0)), numba.typeof(Random.new())
_WORLD_ARGUMENTS = (_RANDOM, types.int64), (_PORT,), (_PORT, _RANDOM)
"""Of start, sense and act, in the order of their addresses in a plug."""


def _word(context: Any, builder: Any, memory: Any, place: int) -> Any:
    return cgutils.gep(builder, context.make_array(types.int64[::1])(context, builder, memory).data, place)


def _store_addresses(_typing: Any, world: Any, addresses: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        for place, (name, arguments) in enumerate(zip(("start", "sense", "act"), _WORLD_ARGUMENTS, strict=True)):
            method = numba.njit(types.none(world, *arguments), **INNER)(getattr(world.instance_class, name))
            (code,) = method.overloads.values()
            context.add_linking_libs([code.library])
            address = builder.ptrtoint(context.declare_function(builder.module, code.fndesc), cgutils.intp_t)
            builder.store(address, _word(context, builder, args[1], place))
        return context.get_dummy_value()

    return types.none(world, addresses), generate


def _call_world(place: int) -> Any:
    arguments = (types.int64, *_WORLD_ARGUMENTS[place])

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        kind = context.call_conv.get_function_type(types.none, arguments)
        method = builder.inttoptr(builder.load(_word(context, builder, args[0], place)), kind.as_pointer())
        state = builder.load(_word(context, builder, args[0], len(_WORLD_ARGUMENTS)))
        status, _ = context.call_conv.call_function(builder, method, types.none, arguments, [state, *args[1:]])
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return types.none(types.int64[::1], *arguments[1:]), generate


def _call_python(_typing: Any, address: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        numbers = [python.long_from_longlong(number) for number in args[1:]]
        result = python.call_function_objargs(builder.inttoptr(args[0], python.pyobj), numbers)
        for each in (*numbers, result):
            python.decref(each)
        python.gil_release(lock)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64, types.int64), generate


# Functions of core.bits and core.plug that are a few machine instructions.
INSTRUCTIONS = {
    "lowest_bit": intrinsic(_lowest_bit),
    "count_bits": intrinsic(_count_bits),
    "store_addresses": intrinsic(_store_addresses),
    "call_start": intrinsic(lambda _, memory, random, case: _call_world(0)),
    "call_sense": intrinsic(lambda _, memory, port: _call_world(1)),
    "call_act": intrinsic(lambda _, memory, port, random: _call_world(2)),
    "call_python": intrinsic(_call_python),
}


def _float_of_bool(x: Any) -> Any:
    return (lambda x: 1.0 if x else 0.0) if isinstance(x, types.Boolean) else None


overload(float, strict=False)(_float_of_bool)  # numba has int(True), but not float(True)


def _plug_in(method: Callable[..., Any]) -> None:
    """Lets compiled code call that method of whichever state it is given."""

    @wraps(method)
    def choose(state: Any, *arguments: Any) -> Any:
        return getattr(state.instance_class, method.__name__, None)

    for kind in (StatePointer, types.BaseNamedTuple):
        overload_method(kind, method.__name__, strict=False, jit_options=INNER)(choose)


for _method in (LearnerState.advance, WorldState.start, WorldState.sense, WorldState.act):
    _plug_in(_method)

"""Functions that compiled code calls by their address, and that are compiled only when first called."""

import ctypes
import functools
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar, cast, get_type_hints

import numba
from llvmlite import binding, ir
from numba.core import cgutils

from warroom.engine.jit.compiling import compiled, dtype_of

P = ParamSpec("P")
T = TypeVar("T")

_links: list[Callable[[], None]] = []


def on_demand(function: Callable[P, T]) -> Callable[P, T]:
    """Compile a function apart from its callers, so that it costs them no compile time unless it is reached.

    It takes structs and ints, and returns an int or nothing.
    """
    dispatcher: Any = compiled(function)
    if numba.config.DISABLE_JIT:
        return cast(Callable[P, T], dispatcher)
    *taken, returned = map(_numba_type, get_type_hints(function).values())
    name, address = f"{function.__module__}.{function.__name__}", ctypes.c_void_p()

    def link() -> None:
        dispatcher.compile(returned(*taken))
        result = dispatcher.overloads[tuple(taken)]
        address.value = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)

    def link_until_interrupted() -> None:
        with suppress(KeyboardInterrupt):  # it cannot pass through ctypes, so the caller raises it anew
            link()

    def lowering(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention, module = context.call_conv, builder.module
        kind = convention.get_function_type(returned, taken).as_pointer()
        slot = module.globals.get(name) or ir.GlobalVariable(module, kind, name)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(slot))):
            linker = cgutils.get_or_insert_function(
                module, ir.FunctionType(ir.VoidType(), []), f"{name}.link"
            )
            builder.call(linker, [])
            with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(slot))):
                convention.return_user_exc(builder, KeyboardInterrupt, ())
        passed = [context.cast(builder, *each) for each in zip(arguments, signature.args, taken, strict=True)]
        status, result = convention.call_function(builder, builder.load(slot), returned, taken, passed)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    @functools.wraps(function)
    def from_python(*arguments: P.args, **keywords: P.kwargs) -> T:
        result: T = dispatcher(*arguments, **keywords)
        return result

    callback = ctypes.CFUNCTYPE(None)(link_until_interrupted)
    vars(from_python).update(py_func=function, _callback=callback)
    _links.append(link)
    binding.add_symbol(name, ctypes.addressof(address))
    binding.add_symbol(f"{name}.link", ctypes.cast(callback, ctypes.c_void_p).value)
    numba.extending.type_callable(from_python)(lambda _: functools.wraps(function)(lambda *_: returned))
    numba.extending.lower_builtin(from_python, numba.types.VarArg(numba.types.Any))(lowering)
    return from_python


def link_all() -> None:
    """Compile, or load, every such function now."""
    for link in _links:
        link()


def _numba_type(hint: type) -> Any:
    return {int: numba.int64, type(None): numba.void}.get(hint) or numba.from_dtype(dtype_of(hint))

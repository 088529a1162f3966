"""Functions that compiled code calls by their address, and that are compiled only when first called."""

import ctypes
import functools
from collections.abc import Callable
from typing import Annotated, Any, ParamSpec, TypeVar, cast, get_args, get_origin, get_type_hints

import numba
import numpy as np
from llvmlite import binding, ir
from numba.core import cgutils

from warroom.engine.jit.compiling import compiled, dtype_of

P = ParamSpec("P")
T = TypeVar("T")

_SCALARS = {int: numba.int64, bool: numba.boolean, np.uint64: numba.uint64, type(None): numba.void}
_links: dict[object, Callable[[], None]] = {}


def on_demand(function: Callable[P, T]) -> Callable[P, T]:
    """Compile a function apart from its callers, so that it costs them no compile time unless it is reached.

    Its annotations give its types: structs, scalars and flat arrays. An array of structs is
    `Annotated[NDArray[np.void], TheStruct]`.
    """
    dispatcher: Any = compiled(function)
    if numba.config.DISABLE_JIT:
        return cast(Callable[P, T], dispatcher)
    *taken, returned = map(_numba_type, get_type_hints(function, include_extras=True).values())
    name, address = f"{function.__module__}.{function.__name__}", ctypes.c_void_p()

    def fill_slot() -> None:
        if not address:
            dispatcher.compile(returned(*taken))
            result = dispatcher.overloads[tuple(taken)]
            address.value = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)

    def lowering(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention, module = context.call_conv, builder.module
        kind = convention.get_function_type(returned, taken).as_pointer()
        slot = module.globals.get(name) or ir.GlobalVariable(module, kind, name)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(slot))):
            has_raised = _emit_python_call(context, builder, f"{name}.link")
            with cgutils.if_unlikely(builder, has_raised):
                convention.return_exc(builder)
        passed = [context.cast(builder, *each) for each in zip(arguments, signature.args, taken, strict=True)]
        status, result = convention.call_function(builder, builder.load(slot), returned, taken, passed)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    @functools.wraps(function)
    def from_python(*arguments: Any) -> Any:
        fill_slot()
        return dispatcher.overloads[tuple(taken)].entry_point(*arguments)

    vars(from_python).update(
        py_func=function,
        overloads=dispatcher.overloads,
        _cache=dispatcher._cache,
        compiled_from=(name, str(returned(*taken))),
    )
    _links[from_python] = fill_slot
    binding.add_symbol(name, ctypes.addressof(address))
    binding.add_symbol(f"{name}.link", id(fill_slot))
    numba.extending.type_callable(from_python)(lambda _: functools.wraps(function)(lambda *_: returned))
    numba.extending.lower_builtin(from_python, numba.types.VarArg(numba.types.Any))(lowering)
    return cast(Callable[P, T], from_python)


def _emit_python_call(context: Any, builder: Any, symbol: str) -> Any:
    """Call the Python function at a symbol. Gives whether it raised, and leaves its exception set."""
    python, module = context.get_python_api(builder), builder.module
    function = module.globals.get(symbol) or ir.GlobalVariable(module, python.pyobj.pointee, symbol)
    state = python.gil_ensure()
    result = python.call_function_objargs(function, [])
    python.decref(result)
    python.gil_release(state)
    return cgutils.is_null(builder, result)


def link(*functions: object) -> None:
    """Compile, or load, these functions now; with none named, all that are `on_demand`."""
    for function in functions or list(_links):
        _links[function]()


def _numba_type(hint: Any) -> Any:
    if get_origin(hint) is Annotated:
        return _numba_type(get_args(hint)[1])[::1]
    if get_args(hint):
        item = get_args(hint)[-1]
        return numba.from_dtype((get_args(item) or (item,))[0])[::1]
    return _SCALARS.get(hint) or numba.from_dtype(dtype_of(hint))

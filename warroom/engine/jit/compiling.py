"""How the engine is compiled: Numba's options, and the structs that compiled code works on."""

import functools
import operator
from collections.abc import Callable
from typing import Annotated, Any, ParamSpec, TypeVar, cast, get_args, get_origin, get_type_hints

import numba
import numpy as np
from numpy.typing import NDArray

from warroom.engine.jit.dispatching import EntryPoint

P = ParamSpec("P")
T = TypeVar("T")

CACHE_LINE = 64
_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def compiled(function: Callable[P, T]) -> Callable[P, T]:
    """Compile a function that allocates nothing. It counts no references and releases the GIL."""
    return _compile(function)


def inlined(function: Callable[P, T]) -> Callable[P, T]:
    """Compile a function as `compiled` does, and always merge it into its callers."""
    return _compile(function, forceinline=True)


def pasted(function: Callable[P, T]) -> Callable[P, T]:
    """Inline a function before types are inferred, so that it is never compiled by itself.

    Only such a function can return part of an array.
    """
    return _compile(function, inline="always")


def _compile(function: Callable[P, T], **options: bool | str) -> Callable[P, T]:
    if numba.config.DISABLE_JIT:
        return np.errstate(over="ignore")(function)  # random words wrap around on purpose
    return cast(Callable[P, T], EntryPoint(function, targetoptions=_OPTIONS | options))


def primitive(*, returns: Any, emit: Callable[..., Any]) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Give a plain function the LLVM instructions that compiled code runs in its place.

    `emit` gets an IR builder and the arguments, integers as 64 bits. The Python body says what they mean.
    """

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        def typing(context: Any) -> Any:
            return functools.wraps(function)(lambda *arguments: returns)

        def lowering(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            def lowered(kind: Any, value: Any) -> Any:
                if isinstance(kind, numba.types.Array):
                    return context.make_array(kind)(context, builder, value).data
                if isinstance(kind, numba.types.Integer | numba.types.Boolean):
                    return context.cast(builder, value, kind, numba.int64)
                return value

            result = emit(builder, *map(lowered, signature.args, arguments))
            return context.get_dummy_value() if returns is numba.void else result

        numba.extending.type_callable(function)(typing)
        numba.extending.lower_builtin(function, numba.types.VarArg(numba.types.Any))(lowering)
        vars(function)["compiled_from"] = returns, emit
        return function

    return decorate


class Struct:
    """A subclass lists the fields of a C-like struct, which compiled code is handed as one pointer.

    A field is an `int`, a NumPy scalar type, or `Annotated[NDArray[...], *shape]`. Make one with `blank`.
    """


R = TypeVar("R", bound=Struct)


@functools.cache
def dtype_of(record: type) -> np.dtype[np.void]:
    fields: list[tuple[Any, ...]] = []
    for name, hint in get_type_hints(record, include_extras=True).items():
        if get_origin(hint) is Annotated:
            array, *shape = get_args(hint)
            item = get_args(array)[-1]
            fields.append((name, (get_args(item) or (item,))[0], tuple(shape)))
        else:
            fields.append((name, np.int64 if hint is int else hint))
    return np.dtype((np.record, np.dtype(fields, align=True)))


@functools.cache
def _quick_dtype_of(record: type) -> np.dtype[np.void]:
    """Give a dtype that finds its attributes ten times as fast as `np.record`, but cannot be pickled."""
    dtype = dtype_of(record)
    attributes = {name: _field_property(name) for name in dtype.names or ()}
    return np.dtype((type(record.__name__, (np.void,), attributes), dtype))


def _field_property(name: str) -> property:
    return property(operator.itemgetter(name), lambda record, value: record.__setitem__(name, value))


def blank(record: type[R], *, scratch_from: str | None = None) -> R:
    """Make a struct of zeros. Fields from `scratch_from` on are left unset, to be written before use."""
    dtype = _quick_dtype_of(cast(type, record))
    if not (scratch_from and dtype.fields):
        return cast(R, blanks(record, 1)[0])
    memory = _aligned(np.empty(dtype.itemsize + CACHE_LINE, np.uint8))
    memory[: dtype.fields[scratch_from][1]] = 0
    return cast(R, memory.view(dtype)[0])


def blanks(record: type, count: int) -> NDArray[np.void]:
    """Make an array of structs that are all zeros."""
    dtype = _quick_dtype_of(record)
    return _aligned(np.zeros(count * dtype.itemsize + CACHE_LINE, np.uint8)).view(dtype)


def _aligned(memory: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Give all but a cache line's worth, from the start of one, since vectors that straddle two are slow."""
    start = -memory.__array_interface__["data"][0] % CACHE_LINE
    return memory[start : start + len(memory) - CACHE_LINE]

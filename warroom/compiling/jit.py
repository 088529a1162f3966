"""How the engine is compiled: Numba's options, its cache, and the records that compiled code works on."""

import functools
import hashlib
import inspect
import operator
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, ParamSpec, TypeVar, cast, get_args, get_origin, get_type_hints

import numba
import numpy as np
import platformdirs
from llvmlite.binding import get_host_cpu_name
from numpy.typing import NDArray

P = ParamSpec("P")
T = TypeVar("T")

LIBRARY = Path(__file__).parents[1]
CACHE_LINE = 64
_IMPORT = re.compile(r"^from warroom\.([\w.]+) import (\([^)]*|.*)", re.MULTILINE)


def compiled(function: Callable[P, T]) -> Callable[P, T]:
    """Compile a function that allocates nothing. It counts no references and releases the GIL."""
    return _compile(function)


def inlined(function: Callable[P, T]) -> Callable[P, T]:
    """As `compiled`, and always merged into its callers."""
    return _compile(function, forceinline=True)


def pasted(function: Callable[P, T]) -> Callable[P, T]:
    """As `inlined`, but before types are inferred: only so can a function return part of an array."""
    return _compile(function, inline="always")


def _compile(function: Callable[P, T], **options: bool | str) -> Callable[P, T]:
    if numba.config.DISABLE_JIT:
        return np.errstate(over="ignore")(function)  # random words wrap around on purpose
    folder = cache_folder(Path(inspect.getfile(function)).parent)
    # Numba reads this setting as it decorates. Put it back for whatever else shares the process.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        decorate = numba.njit(
            cache=folder is not None,
            nogil=True,
            error_model="numpy",
            no_cfunc_wrapper=True,
            _nrt=False,
            **options,
        )
        return cast(Callable[P, T], decorate(function))
    finally:
        numba.config.CACHE_DIR = theirs


@functools.cache
def cache_folder(package: Path) -> Path | None:
    """Where a package's compiled code is kept, or None if nowhere is writable.

    Numba misses edits to a callee in another file, so the folder is named by a hash of the package's
    source and of all that it imports from the library.
    """
    processor = numba.config.CPU_NAME or get_host_cpu_name()
    digest = hashlib.sha256(f"{LIBRARY} {sys.version} {numba.__version__} {processor}".encode())
    for source in sorted(_with_imports(package.rglob("*.py"))):
        digest.update(source.read_bytes())
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("warroom"))
    folder = root / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def _with_imports(sources: Iterable[Path]) -> set[Path]:
    """These files, and every file of the library that they import at their top, directly or not."""
    found: set[Path] = set()
    waiting = list(sources)
    while waiting:
        if (source := waiting.pop()) not in found and source.is_file():
            found.add(source)
            for module, names in _IMPORT.findall(source.read_text(encoding="utf-8")):
                path = LIBRARY.joinpath(*module.split("."))
                waiting += [path.with_suffix(".py"), path / "__init__.py"]
                waiting += [path / f"{name}.py" for name in re.findall(r"\w+", names)]
    return found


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
    # NumPy's own `record` also has its fields as attributes, but takes ten times as long to find one.
    attributes = {name: _field_property(name) for name, *_ in fields}
    return np.dtype((type(record.__name__, (np.void,), attributes), np.dtype(fields, align=True)))


def _field_property(name: str) -> property:
    return property(operator.itemgetter(name), lambda record, value: record.__setitem__(name, value))


def blank(record: type[R], *, scratch_from: str | None = None) -> R:
    """A record of zeros. Fields from `scratch_from` on are left unset, to be written before they are read."""
    dtype = dtype_of(cast(type, record))
    if not (scratch_from and dtype.fields):
        return cast(R, blanks(record, 1)[0])
    memory = _aligned(np.empty(dtype.itemsize + CACHE_LINE, np.uint8))
    memory[: dtype.fields[scratch_from][1]] = 0
    return cast(R, memory.view(dtype)[0])


def blanks(record: type, count: int) -> NDArray[np.void]:
    """An array of records of zeros."""
    dtype = dtype_of(record)
    return _aligned(np.zeros(count * dtype.itemsize + CACHE_LINE, np.uint8)).view(dtype)


def _aligned(memory: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Give all but a cache line's worth, from the start of one, since vectors that straddle two are slow."""
    start = -memory.__array_interface__["data"][0] % CACHE_LINE
    return memory[start : start + len(memory) - CACHE_LINE]

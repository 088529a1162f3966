"""Where compiled code is kept between runs. Whatever is wrong with the cache, the code is compiled again."""

import functools
import hashlib
import os
import pickle
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from llvmlite.binding import get_host_cpu_name
from numba.core import caching, codegen, compiler, serialize
from numba.core.runtime import rtsys

# What code that was compiled for Intel's Haswell, the first CPU with AVX2, may use.
_HASWELL = {"+avx2", "+bmi", "+bmi2", "+f16c", "+fma", "+lzcnt", "+movbe", "+popcnt"}


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@functools.cache
def cache_folders() -> list[Path]:
    """Give the folder for this CPU's code, and then any with code that was compiled at installation."""
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("warroom"))
    cpu, features = numba.config.CPU_NAME, numba.config.CPU_FEATURES
    features = codegen.get_host_cpu_features() if features is None else features
    folders = [root / _folder_name(cpu or get_host_cpu_name(), features)]
    if cpu is None and set(features.split(",")) >= _HASWELL:
        folders.append(Path(sys.prefix, "compiled", _folder_name("haswell", "")))
    return folders


def _folder_name(cpu: str, features: str) -> str:
    """Virtual CPUs of one name may differ in their features, so both count."""
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    makers = ("compiling.py", "dispatching.py", "linking.py")
    return digest(cpu, features, versions, [Path(__file__).with_name(name).read_bytes() for name in makers])


def fingerprint(function: Any) -> str:
    """Hash a function's code, the values that it reads, and the same of all that it calls."""
    return digest(*_describe(function, set()))


def _describe(value: Any, seen: set[FunctionType]) -> Iterator[object]:
    if hasattr(value, "compiled_from"):
        yield from _describe(value.compiled_from, seen)
    elif isinstance(value, FunctionType):
        yield value.__module__, value.__qualname__
        if value not in seen and value.__module__.startswith("warroom."):
            seen.add(value)
            names = dict.fromkeys(_names_in(value.__code__))
            read = [value.__globals__.get(name) for name in names]
            modules = [each for each in read if isinstance(each, ModuleType) and "warroom" in each.__name__]
            read += [vars(module).get(name) for module in modules for name in names]
            read += [cell.cell_contents for cell in value.__closure__ or ()]
            yield from _describe((value.__code__, value.__defaults__, read), seen)
    elif isinstance(value, CodeType):
        yield from _describe((value.co_code, value.co_names, value.co_consts), seen)
    elif type(value) in (tuple, list):
        yield len(value)
        for item in value:
            yield from _describe(item, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
    else:
        yield value.__name__ if isinstance(value, ModuleType) else value, getattr(value, "_fields", None)


def _names_in(code: CodeType) -> list[str]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return [*code.co_names, *(name for each in inner for name in _names_in(each))]


class FunctionCache(caching.NullCache):  # type: ignore[misc]
    """A file for each signature of a function. Numba's own cache misses a change to a callee or constant."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    @functools.cached_property
    def _folders(self) -> list[Path]:
        name = f"{self._dispatcher.__name__}-{fingerprint(self._dispatcher)}"
        return [folder / name for folder in cache_folders()]

    def is_filled(self) -> bool:
        return any(any(folder.glob("*.nbc")) for folder in self._folders)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        for folder in self._folders:
            with suppress(Exception):  # unpickling a damaged file can raise almost anything
                stored = pickle.loads((folder / _file_name(sig)).read_bytes())
                return compiler.CompileResult._rebuild(target_context, *stored)
        _explain_the_wait()
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        if not data.library.has_dynamic_globals:  # those are addresses in this process
            with suppress(OSError):
                self._folders[0].mkdir(parents=True, exist_ok=True)
                partial = self._folders[0] / uuid.uuid4().hex
                partial.write_bytes(serialize.dumps(data._reduce()))
                partial.replace(self._folders[0] / _file_name(sig))


def _file_name(signature: Any) -> str:
    kinds = getattr(signature, "args", signature)
    fields = [list(getattr(kind, "fields", ())) for kind in kinds]  # a named tuple's type omits them
    return f"{digest(str(signature), fields)}.nbc"


def is_watched() -> bool:
    """Tell whether this process runs on a terminal or in a notebook."""
    return "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())


@functools.cache
def _explain_the_wait() -> None:
    if is_watched():
        print("Compiling the engine. This takes some seconds, but only the first time.", file=sys.stderr)

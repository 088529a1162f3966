"""Where compiled code is kept between runs. Whatever is wrong with the cache, the code is compiled again."""

import functools
import hashlib
import inspect
import os
import pickle
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import platformdirs
from llvmlite.binding import get_host_cpu_name
from numba.core import caching, codegen

LIBRARY = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from warroom\.([\w.]+) import (\([^)]*|.*)", re.MULTILINE)


@functools.cache
def cache_folder(package: Path) -> Path | None:
    """Give the folder for a package's compiled code, or None if there is none and none can be made.

    Numba misses edits to a callee in another file, so the folder is named by a hash of the package's
    source and of all that it imports from the library. Virtual machines with one CPU's name may differ in
    its features, so both are in the hash.
    """
    cpu = numba.config.CPU_NAME or get_host_cpu_name()
    features = numba.config.CPU_FEATURES
    features = codegen.get_host_cpu_features() if features is None else features
    digest = hashlib.sha256(f"{package.name} {sys.version} {numba.__version__} {cpu} {features}".encode())
    for source in sorted(_with_imports(package.glob("*.py"))):
        digest.update(source.read_bytes())
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("warroom"))
    folder = root / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder


def _with_imports(sources: Iterable[Path]) -> set[Path]:
    """Find these files, and every file of the library that they import at their top, directly or not."""
    found: set[Path] = set()
    waiting = list(sources)
    while waiting:
        if (source := waiting.pop()) not in found and source.is_file():
            found.add(source)
            waiting += _imported_by(source)
    return found


@functools.cache
def _imported_by(source: Path) -> list[Path]:
    candidates = []
    for module, names in _IMPORT.findall(source.read_text(encoding="utf-8")):
        path = LIBRARY.joinpath(*module.split("."))
        candidates += [path.with_suffix(".py"), path / "__init__.py"]
        candidates += [path / f"{name}.py" for name in re.findall(r"\w+", names) if path.is_dir()]
    return candidates


class _Locator(caching.UserProvidedCacheLocator):  # type: ignore[misc]
    """Numba's own locator passes over a folder that it cannot write to, though it could read it."""

    @classmethod
    def from_function(cls, py_func: Any, py_file: str) -> "_Locator":
        return cls(py_func, py_file)

    def get_cache_path(self) -> str:
        return str(cache_folder(Path(self._py_file).parent))

    def get_source_stamp(self) -> None:
        """The folder's name stands for the source."""


class _Storage(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class ForgivingCache(caching.FunctionCache):  # type: ignore[misc]
    """One function's cache. A damaged file counts as missing, and a failure to write is no error."""

    _impl_class = _Storage

    @classmethod
    def of(cls, function: Callable[..., Any]) -> Any:
        return cls(function) if cache_folder(Path(inspect.getfile(function)).parent) else caching.NullCache()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling a damaged file can raise almost anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            super().save_overload(sig, data)

    def is_filled(self) -> bool:
        return Path(self._cache_file._index_path).exists()

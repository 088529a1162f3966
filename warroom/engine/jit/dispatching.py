"""Makes machine code only for the functions that Python calls.

Left alone, Numba optimises each function, wraps it for Python and makes machine code of it, and then does
the first and last of these again within each of its callers.
"""

import functools
import gc
from typing import Any

import numba
from numba.core import codegen, compiler, registry

from warroom.engine.jit.cache import FunctionCache


class EntryPoint(registry.CPUDispatcher):  # type: ignore[misc]
    """A function as Python calls it. Compiled callers get a `_Callee` in its place."""

    def __init__(self, function: Any, targetoptions: dict[str, Any]) -> None:
        super().__init__(function, targetoptions=targetoptions, pipeline_class=_Compiler)
        self._cache = FunctionCache(self)
        self.compiled_from = function, sorted(targetoptions.items())

    @functools.cached_property
    def _callee(self) -> "_Callee":
        options = self.targetoptions | {"no_cpython_wrapper": True}
        return _Callee(self.py_func, targetoptions=options, pipeline_class=_CalleeCompiler)

    @property
    def _numba_type_(self) -> Any:
        return numba.types.Dispatcher(self._callee)


class _Callee(registry.CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Numba would compile the function once more for each constant that it is called with.
        return super().get_call_template(tuple(map(numba.types.unliteral, args)), kws)

    def add_overload(self, cres: Any) -> None:
        self.overloads[cres.signature.args] = cres


class _Flags(compiler.Flags):  # type: ignore[misc]
    def values(self) -> Any:
        """Give only those that were set. Numba compares its flags for each operator that it types."""
        return self._values


class _Compiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, func: Any) -> Any:
        self.state.flags = _Flags(self.state.flags)
        collects = gc.isenabled()
        gc.disable()  # looking through all that Numba makes, again and again, would take a tenth of the time
        try:
            return super().compile_extra(func)
        finally:
            if collects:
                gc.enable()


class _CalleeCompiler(_Compiler):
    def compile_extra(self, func: Any) -> Any:
        context = self.state.targetctx
        library = self.state.library = _IntermediateCode(context.codegen(), func.__qualname__)
        self.state.flags.no_compile = True
        result = super().compile_extra(func)
        context.insert_user_function(library, result.fndesc, [library])
        return result._replace(entry_point=library)  # which serves only as the key to the line above


class _IntermediateCode(codegen.JITCodeLibrary):  # type: ignore[misc]
    """LLVM's code for a function and its callees, which is left for an entry point to optimise."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

"""How code is compiled, and where it is kept."""

import numpy as np
import pytest
from numba.core import event

from warroom.engine.jit.cache import cache_folders, fingerprint
from warroom.engine.jit.compiling import CACHE_LINE, blank, compiled, inlined
from warroom.engine.jit.linking import on_demand
from warroom.engine.table import Table


def test_a_record_is_zero_up_to_its_scratch_whatever_the_memory_held():
    for _ in range(3):
        table = blank(Table, scratch_from="sort_keys")
        assert (table.players, table.held.any(), table.depths.any()) == (0, False, False)
        assert table.base.ctypes.data % CACHE_LINE == 0
        table.players = table.held[1] = table.depths[-1] = 7
        assert table["players"] == table.held[1] == 7


HASWELL = "+avx,+avx2,-avx512f,+bmi,+bmi2,+f16c,+fma,+lzcnt,+movbe,+popcnt"
SOURCE = """
LIMIT, STEPS, HELP = 52, np.array([1, 2]), "How many cards"

@inlined
def callee(n, least=0):
    return max(n + STEPS[1], least)  # a comment

@compiled
def caller(n):
    return min(callee(n), LIMIT)
"""


def caller_in(source):
    names = {"__name__": "warroom.example", "np": np, "compiled": compiled, "inlined": inlined}
    exec(source, names)
    return names["caller"]


@pytest.mark.parametrize(
    ("old", "new", "matters"),
    [
        ("52", "53", True),
        ("[1, 2]", "[1, 3]", True),
        ("n + STEPS", "n - STEPS", True),
        ("max(", "min(", True),
        ("least=0", "least=1", True),
        ("@inlined", "@compiled", True),
        ("How many", "The number of", False),
        ("# a comment", "\n\n# another", False),
    ],
)
def test_a_function_is_compiled_again_only_after_an_edit_to_what_it_uses(old, new, matters):
    assert (fingerprint(caller_in(SOURCE.replace(old, new))) != fingerprint(caller_in(SOURCE))) == matters


@pytest.mark.parametrize("setting", ["CPU_NAME", "CPU_FEATURES"])
def test_another_processor_has_another_cache(monkeypatch, setting):
    here = cache_folders.__wrapped__()[0]
    monkeypatch.setattr(f"numba.config.{setting}", "another")
    assert cache_folders.__wrapped__()[0] != here


@pytest.mark.parametrize(("features", "folders"), [(HASWELL, 2), (HASWELL.replace("+avx2", "-avx2"), 1)])
def test_code_that_was_compiled_at_installation_is_only_for_a_cpu_that_can_run_it(
    monkeypatch, features, folders
):
    monkeypatch.setattr("numba.config.CPU_NAME", None)
    monkeypatch.setattr("numba.config.CPU_FEATURES", features)
    assert len(cache_folders.__wrapped__()) == folders


def test_with_nowhere_to_write_there_is_no_cache(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr("warroom.engine.jit.cache.cache_folders", lambda: [tmp_path / "file" / "cache"])
    assert caller_in(SOURCE)(1) == 3


@pytest.mark.parametrize("error", [MemoryError, KeyboardInterrupt])
def test_what_stops_a_compilation_on_demand_reaches_the_caller(error, tmp_path, monkeypatch):
    monkeypatch.setattr("warroom.engine.jit.cache.cache_folders", lambda: [tmp_path])
    monkeypatch.setattr("warroom.engine.jit.linking._links", {})

    class Failing(event.Listener):
        def on_start(self, _):
            raise error

        def on_end(self, _):
            pass

    @on_demand
    def double(n: int) -> int:
        return 2 * n

    caller = compiled(lambda n: double(n) if n else 0)
    assert caller(0) == 0
    with event.install_listener("numba:compile", Failing()), pytest.raises(error):
        caller(4)
    assert caller(4) == 8

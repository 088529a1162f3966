"""Where compiled code is kept."""

import pytest

from warroom.engine.jit.cache import cache_folder
from warroom.engine.jit.compiling import CACHE_LINE, blank
from warroom.engine.table import Table


def test_a_record_is_zero_up_to_its_scratch_whatever_the_memory_held():
    for _ in range(3):
        table = blank(Table, scratch_from="sort_keys")
        assert (table.players, table.held.any(), table.depths.any()) == (0, False, False)
        assert table.base.ctypes.data % CACHE_LINE == 0
        table.players = table.held[1] = table.depths[-1] = 7
        assert table["players"] == table.held[1] == 7


def test_an_edit_to_any_file_of_a_package_moves_its_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    folders = []
    for source in ("A = 1", "A = 2", "A = 1"):
        (tmp_path / "callee.py").write_text(source)
        folders.append(cache_folder.__wrapped__(tmp_path))
    assert folders[0] == folders[2] != folders[1]


@pytest.mark.parametrize("setting", ["CPU_NAME", "CPU_FEATURES"])
def test_another_processor_has_another_cache(tmp_path, monkeypatch, setting):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    here = cache_folder.__wrapped__(tmp_path)
    monkeypatch.setattr(f"numba.config.{setting}", "another")
    assert cache_folder.__wrapped__(tmp_path) != here


def test_with_nowhere_to_write_there_is_no_cache(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file" / "cache"))
    assert cache_folder.__wrapped__(tmp_path) is None


def test_an_edit_to_what_a_package_imports_moves_its_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr("warroom.engine.jit.cache.LIBRARY", tmp_path)
    (tmp_path / "duel").mkdir()
    (tmp_path / "core").mkdir()
    (tmp_path / "duel/kernel.py").write_text("from warroom.core import (\n    play,\n)")
    (tmp_path / "core/play.py").write_text("from warroom.cards import A")
    folders = []
    for name, source in (("cards.py", "A = 1"), ("cards.py", "A = 2"), ("charts.py", "B = 1")):
        (tmp_path / name).write_text(source)
        folders.append(cache_folder.__wrapped__(tmp_path / "duel"))
    assert folders[0] != folders[1] == folders[2]

"""Where compiled code is kept."""

from app.engine.jit import cache_folder


def test_an_edit_to_any_file_of_a_package_moves_its_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    folders = []
    for source in ("A = 1", "A = 2", "A = 1"):
        (tmp_path / "callee.py").write_text(source)
        folders.append(cache_folder.__wrapped__(tmp_path))
    assert folders[0] == folders[2] != folders[1]


def test_with_nowhere_to_write_there_is_no_cache(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file" / "cache"))
    assert cache_folder.__wrapped__(tmp_path) is None

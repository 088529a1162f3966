"""With nothing compiled yet, and with a cache that is damaged or cannot be written."""

import json
import os
import signal
import subprocess
import sys

import pytest

from tests.support.calls import new_game, ok, play, start_job
from tests.support.servers import eventually
from warroom import Game, simulate
from warroom.engine.jit import interpreting
from warroom.engine.jit.cache import cache_folders
from warroom.warming import warm_up

pytestmark = pytest.mark.slow

SCRIPT = """
import json, sys
from numba.core import event
from warroom import Game, simulate
with event.install_recorder("numba:compile") as compiled:
    games = [Game(**setup) for setup in json.loads(sys.argv[1])]
    for game in games:
        game.advance()
    result = simulate(games=10, seed=1)
print(json.dumps([len(compiled.buffer), [game.to_json() for game in games], result.to_json()]))
"""
SETUPS = [
    {"seed": 1},
    {
        "seed": 2,
        "players": 3,
        "deck": {"ranks": 5},
        "rules": {"pickup": ["shuffle_in", "reshuffle", "low_first"]},
    },
    {"hands": ["K 5", "2 9 3"], "rules": "art-of-war", "seed": 0},
    {"seed": 3, "rules": {"preset": "one-pass", "ties": "discard"}},
]
EVERYTHING = """
from numba.core import event
from warroom.warming import is_cached, warm_up
with event.install_recorder("numba:compile") as compiled:
    print(is_cached())
    warm_up(everything=True)
print(len(compiled.buffer))
"""
# One small function stands for the engine, which would take long to compile again.
SMALL = """
from warroom.engine.chance import splitmix, Word
print(splitmix(Word(1), 2), sum(splitmix.stats.cache_hits.values()))
"""


def run(script, cache, *arguments, before=()):
    command = [*before, sys.executable, "-W", "error", "-c", script, *arguments]
    ran = subprocess.run(
        command, env=os.environ | {"NUMBA_CACHE_DIR": str(cache)}, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def ten_games():
    return json.loads(json.dumps(simulate(games=10, seed=1, threads=1).to_json()))


def ended(setup):
    game = Game(**setup)
    game.advance()
    return game.to_json()


@interpreting.compiled_only()
def test_a_few_short_games_compile_nothing_and_are_the_same_games(tmp_path):
    compiled = [list(map(ended, SETUPS)), ten_games()]
    assert json.loads(run(SCRIPT, tmp_path, json.dumps(SETUPS))) == [0, *compiled]


def test_a_classic_simulation_compiles_one_loop_and_not_the_general_engine(tmp_path):
    run("import warroom; warroom.simulate(games=1000, seed=1)", tmp_path)
    compiled = {folder.name.split("-")[0] for folder in tmp_path.glob("*/*")}
    assert {name for name in compiled if "round" in name} == {"_round_of_coins"}
    assert not compiled & {"play_turn", "play_out", "play_batch", "sift_pot"}


def test_once_all_is_compiled_another_process_finds_it():
    warm_up(everything=True)
    assert run(EVERYTHING, cache_folders()[0].parent).split() == ["True", "0"]


def test_a_simulation_that_outlasts_plain_python_is_played_again_compiled(monkeypatch):
    whole = ten_games()
    monkeypatch.setattr(interpreting, "is_ready", lambda function: False)
    monkeypatch.setattr(interpreting, "_allowance", 3000)
    assert ten_games() == whole
    assert interpreting._allowance == 0


@pytest.mark.parametrize("rules", ["classic", "codingame"])
def test_a_game_that_outlasts_plain_python_goes_on_compiled(rules, monkeypatch):
    whole = ended(setup := {"seed": 5, "rules": rules})
    monkeypatch.setattr(interpreting, "is_ready", lambda function: False)
    monkeypatch.setattr(interpreting, "_allowance", 20)
    assert ended(setup) == whole
    assert interpreting._allowance == 0


def test_the_service_plays_while_it_compiles_and_jobs_say_what_they_wait_for(
    api, start_server, tmp_path, monkeypatch
):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    cold = start_server()
    assert (
        play(cold.api, new_game(cold.api, seed=7), 5)["turns"] == play(api, new_game(api, seed=7), 5)["turns"]
    )
    address = start_job(cold.api, games=10**9)
    eventually(lambda: "compiled" in (ok(cold.api.get(address))["waiting_for"] or ""))
    assert ok(cold.api.post(f"{address}/cancel"))["status"] == "cancelled"
    cold.process.send_signal(signal.SIGINT)
    assert cold.process.wait(20) in (0, 130)


def test_a_damaged_cache_is_compiled_again_and_a_read_only_one_is_used(tmp_path):
    word, hits = run(SMALL, tmp_path).split()
    assert hits == "0"
    [file] = tmp_path.rglob("*.nbc")
    file.write_bytes(file.read_bytes()[:40])
    assert run(SMALL, tmp_path).split() == [word, "0"]

    for path in (tmp_path, *tmp_path.rglob("*")):
        path.chmod(0o555)
    # Root may write anywhere, until it gives that up.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    assert subprocess.run([*as_user, "touch", tmp_path / "file"], capture_output=True).returncode
    assert run(SMALL, tmp_path, before=as_user).split() == [word, "1"]

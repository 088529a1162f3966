"""What a release stored opens, whole, in every later one.

cases/stored/ has a dump of each release's SQLite file, what that release answered for it, and the tokens of
its unfinished rooms. Add a set with each release that changes a stored format, and never edit one.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.app.rooms.calls import play_through
from tests.support.calls import finish_job, new_game, ok, play, read_all

DUMPS = sorted((Path(__file__).parents[2] / "cases/stored").glob("*.sql"))
assert DUMPS


def kept(now, then):
    """What is left of a reply without the fields that have been added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {name: kept(now[name], then[name]) for name in then}
    if isinstance(then, list) and isinstance(now, list):
        return [kept(*pair) for pair in zip(now, then, strict=True)]
    return now


def without_intervals(result):
    """A stored interval stays as it is, though intervals have since come to be worked out by Student's t."""
    if isinstance(result, dict):
        return {name: without_intervals(value) for name, value in result.items() if name != "ci95"}
    return list(map(without_intervals, result)) if isinstance(result, list) else result


def assert_added_fields_are_filled_in(api):
    """The first release knew one way to win, and kept no count by strength."""
    for game in read_all(api, "/v1/games"):
        won_by = ok(api.get(f"/v1/games/{game['id']}"))["won_by"]
        assert won_by == ("last_player" if game["status"] == "won" else None)
    results = []
    for plural in ("simulations", "comparisons"):
        for job in read_all(api, f"/v1/{plural}"):
            result = finish_job(api, f"/v1/{plural}/{job['id']}")["result"]
            results += [each["result"] for each in result["variants"]] if "variants" in result else [result]
            chart = "means" if "variants" in result else "strength"
            api.get(f"/v1/{plural}/{job['id']}/charts/{chart}.svg").raise_for_status()
    for result in results:
        assert result["won_by"]["last_player"] == result["outcomes"]["won"]
        assert (result["won_by"]["wars"]["count"], result["by_strength"]) == (0, None)


def assert_plays_as_its_setup_does(api, ended):
    fresh = play(api, new_game(api, **ended["setup"]), "all")["game"]
    for name in ("status", "turn", "wars", "cycle", "won_by", "players"):
        assert ended[name] == fresh[name]


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_it_reads_the_same_and_goes_on(dump, tmp_path, start_server):
    with closing(sqlite3.connect(tmp_path / "warroom.db")) as database:
        database.executescript(dump.read_text(encoding="utf-8"))
    api = start_server(room_idle_days=36_500).api

    for address, then in json.loads(dump.with_suffix(".json").read_text(encoding="utf-8")).items():
        assert kept(ok(api.get(address)), then) == then, address

    if dump.stem == "1.0":
        assert_added_fields_are_filled_in(api)

    games = read_all(api, "/v1/games", status="active")
    assert games
    for game in games:
        assert_plays_as_its_setup_does(api, play(api, game, "all")["game"])

    if dump.stem != "1.0":  # which had no rooms
        for room in json.loads(dump.with_suffix(".rooms.json").read_text(encoding="utf-8")):
            game_id = play_through(api, room)[-1]["game_id"]
            assert_plays_as_its_setup_does(api, ok(api.get(f"/v1/games/{game_id}")))

    for plural in ("simulations", "comparisons"):
        # The newer of two like jobs was stored half done.
        resumed, whole = (f"/v1/{plural}/{job['id']}" for job in read_all(api, f"/v1/{plural}"))
        results = (without_intervals(finish_job(api, address)["result"]) for address in (resumed, whole))
        assert next(results) == next(results)

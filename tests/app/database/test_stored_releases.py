"""What a release stored opens, whole, in every later one, on either database.

cases/stored/ has a dump of each release's SQLite file, what that release answered for it, and the tokens of
its unfinished rooms. Add a set with each release that changes a stored format, and never edit one.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from app.database import Database
from tests.app.rooms.calls import flip, read
from tests.support.calls import finish_job, new_game, ok, read_all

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


def finish(api, game, orders=()):
    """Play a game to its end. A chooser gives these orders, and after them takes each pot as it lies."""
    orders = iter(orders)
    while game["status"] == "active":
        order = {"order": next(orders, game["choosing"]["cards"])} if game["choosing"] else {}
        game = ok(api.post(f"/v1/games/{game['id']}/turns", json={"count": "all", **order}))["game"]
    return game


def finish_room(api, room):
    while (now := read(api, room))["status"] == "active":
        seat, choosing = now["waiting_for"][-1], now["choosing"]
        flip(api, room, seat, **{"order": choosing["cards"]} if choosing and choosing["seat"] == seat else {})
    return ok(api.get(f"/v1/games/{now['game_id']}"))


def assert_plays_as_its_setup_does(api, ended):
    orders = []
    if (pickups := ended["setup"]["rules"]["pickup"])[0] == "chosen":
        assert "chosen" not in pickups[1:]
        turns = read_all(api, f"/v1/games/{ended['id']}/turns")
        orders = [turn["taken"] for turn in turns if turn["winner"] == 1]
    fresh = finish(api, new_game(api, **ended["setup"]), orders)
    for name in ("status", "turn", "wars", "cycle", "won_by", "players"):
        assert ended[name] == fresh[name]


def load(dump, database_url):
    """Give an empty database the dump's schema and rows."""
    path = database_url.removeprefix("sqlite:///") if database_url.startswith("sqlite") else ":memory:"
    with closing(sqlite3.connect(path)) as source:
        source.executescript(dump.read_text(encoding="utf-8"))
        if path == ":memory:":
            copy_rows(source, database_url)


def copy_rows(source, database_url):
    source.row_factory = sqlite3.Row
    with closing(Database(database_url)) as db:
        db.migrate(source.execute("SELECT version_num FROM alembic_version").fetchone()[0])
        with db.transaction() as connection:
            connection.execute(sa.text("SET LOCAL TIME ZONE 'UTC'"))  # as SQLite's times are
            (schema := sa.MetaData()).reflect(connection)
            for table in (each for each in schema.sorted_tables if each.name != "alembic_version"):
                flags = [column.name for column in table.c if isinstance(column.type, sa.Boolean)]
                untyped = sa.table(table.name, *map(sa.column, table.c.keys()))
                for row in map(dict, source.execute(f"SELECT * FROM {table.name}")):
                    values = row | {flag: bool(row[flag]) for flag in flags}
                    connection.execute(untyped.insert(), values)


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_it_reads_the_same_and_goes_on(dump, database_url, start_server):
    load(dump, database_url)
    api = start_server(database_url=database_url, guest_keep_days=36_500).api

    for address, then in json.loads(dump.with_suffix(".json").read_text(encoding="utf-8")).items():
        assert kept(ok(api.get(address)), then) == then, address

    if dump.stem == "1.0":
        assert_added_fields_are_filled_in(api)

    games = read_all(api, "/v1/games", status="active")
    assert games
    for game in games:
        assert_plays_as_its_setup_does(api, finish(api, game))

    if dump.stem != "1.0":  # which had no rooms
        for room in json.loads(dump.with_suffix(".rooms.json").read_text(encoding="utf-8")):
            assert_plays_as_its_setup_does(api, finish_room(api, room))

    for plural in ("simulations", "comparisons"):
        # The newest job was stored half done, and the one before it is the same job, whole.
        resumed, whole, *_ = (f"/v1/{plural}/{job['id']}" for job in read_all(api, f"/v1/{plural}"))
        results = (without_intervals(finish_job(api, address)["result"]) for address in (resumed, whole))
        assert next(results) == next(results)

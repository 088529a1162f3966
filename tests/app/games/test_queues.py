"""Many clients on one game. The tests' own process stands in for a second server on the same database."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import httpx
import pytest

from app.context import Context
from app.games import history, turns
from app.games.schemas import TurnsRequest
from app.settings import Settings
from tests.support.calls import HUGE, STALEMATE, new_game, ok, play, read_all
from tests.support.servers import eventually

LONG = {"deck": {"ranks": 200, "suits": 1}, "seed": 1}


@pytest.fixture
def play_here(each_server):
    context = Context.of(Settings(database_url=each_server.settings["database_url"]))
    with closing(context.db):
        yield lambda game, count: turns.play_turns(
            context, game["id"], TurnsRequest(count=count), key=None
        ).model_dump(mode="json")


def test_two_processes_never_lose_or_repeat_a_turn(each_api, play_here):
    game, counts = new_game(each_api, **LONG), [1, 1, 2, 2, 150, 150, 1, 1] * 4

    def client(n):
        return play_here(game, counts[n]) if n % 2 else play(each_api, game, counts[n])

    with ThreadPoolExecutor(8) as clients:
        replies = list(clients.map(client, range(len(counts))))
    assert [reply["played"] for reply in replies] == counts
    played = sorted((turn for reply in replies for turn in reply["turns"]), key=lambda turn: turn["number"])
    assert played == read_all(each_api, f"/v1/games/{game['id']}/turns", limit=1000)
    assert len(played) == sum(counts)


@pytest.mark.parametrize(
    ("count", "meanwhile", "runs"), [(50_000, 3, 1), (300, 200, 2), (300, 400, 2), ("all", 200, 1)]
)
def test_turns_played_ahead_of_another_process_are_not_wasted(
    each_api, play_here, monkeypatch, count, meanwhile, runs
):
    setup = HUGE | {"rules": {"max_turns": 60_000}}
    game, alone = new_game(each_api, **setup), new_game(each_api, **setup)
    advance, calls = history.advance, []

    def overtaken_once(*arguments, **options):
        if not calls:
            play(each_api, game, meanwhile)
        calls.append(arguments)
        return advance(*arguments, **options)

    monkeypatch.setattr(history, "advance", overtaken_once)
    monkeypatch.setattr(turns, "MAX_SECONDS_LOCKED", 60)
    reply = play_here(game, count)
    play(each_api, alone, meanwhile)
    expected = play(each_api, alone, count)
    expected["game"] |= {name: game[name] for name in ("id", "created_at")}
    assert (reply, len(calls)) == (expected, runs)
    assert ok(each_api.get(f"/v1/games/{game['id']}")) == reply["game"]


def test_a_few_slow_turns_are_finished_outside_the_transaction(each_api, play_here, monkeypatch):
    monkeypatch.setattr(turns, "MAX_SECONDS_LOCKED", -1)
    here, there = play_here(new_game(each_api, **LONG), 5), play(each_api, new_game(each_api, **LONG), 5)
    assert (here["turns"], here["game"]["players"]) == (there["turns"], there["game"]["players"])


def test_a_queue_holds_up_no_other_game_and_skips_clients_that_hang_up(server, api):
    address = f"/v1/games/{new_game(api, **STALEMATE)['id']}"
    head = f"POST {address}/turns HTTP/1.1\r\nHost: localhost\r\nContent-Length: 15\r\n\r\n".encode()
    with ExitStack() as clients:
        for body in [b'{"count":"all"}'] + [b'{"count":    1}'] * 100:
            clients.enter_context(socket.create_connection(("127.0.0.1", server.port))).sendall(head + body)
            if b"all" in body:
                ok(api.get(address))
        # A new connection is accepted after all of those.
        with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as other:
            play(other, new_game(other))
    eventually(lambda: server.log.count(f"{address}/turns 408") == 101)
    assert ok(api.get(address))["turn"] == 0

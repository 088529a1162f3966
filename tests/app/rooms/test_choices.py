"""Rooms whose players choose the order of their pots, and what a verdict shows of a pot."""

import pytest

from tests.app.rooms.calls import WAR, flip, new_room, play_through, read, try_flip
from tests.support.calls import new_game, ok, play, read_all, refused

BOTH = {"hands": ["KS QS 2S", "3H 4H 5H 6H"], "rules": {"pickup": "chosen"}}


def flip_all(api, room):
    for seat in read(api, room)["waiting_for"]:
        latest = flip(api, room, seat)
    return latest


@pytest.mark.parametrize("hands_over_at", [0, 9, 1000])
def test_choosing_what_a_pickup_would_gives_its_game(each_api, hands_over_at):
    setup = {"players": 4, "deck": {"ranks": 4}, "seed": 2}
    limit = {"max_turns": 40, "at_limit": "most_cards"}
    model = new_game(each_api, **setup, rules=limit | {"pickup": ["high_first"] * 3 + ["random"]})
    turns = play(each_api, model, "all")["turns"]
    now = room = new_room(
        each_api, **setup, rules=limit | {"pickup": ["chosen"] * 3 + ["random"]}, robots=[3]
    )
    while now["status"] == "active":
        seat = now["waiting_for"][now["battle"] % len(now["waiting_for"])]
        if now["turn"] >= hands_over_at:
            now = flip(each_api, room, seat, auto=True)
        else:
            is_choosing = now["choosing"] and now["choosing"]["seat"] == seat
            now = flip(each_api, room, seat, order=turns[now["turn"] - 1]["taken"] if is_choosing else None)
        assert not now["choosing"] or now["choosing"]["seat"] in now["waiting_for"]
    assert now["turn"] == len(turns) > 10
    assert read_all(each_api, f"/v1/games/{now['game_id']}/turns", limit=7)[:-1] == turns[:-1]


def test_sixty_four_robots_in_chosen_seats_pick_up_high_first(api):
    setup, limit = (
        {"players": 64, "deck": {"suits": 20}, "seed": 1},
        {"max_turns": 150, "at_limit": "most_cards"},
    )
    room = new_room(api, **setup, rules=limit | {"pickup": "chosen"}, robots=[*range(1, 65)])
    model = new_game(api, **setup, rules=limit | {"pickup": "high_first"})
    turns = play(api, model, "all")["turns"]
    assert read_all(api, f"/v1/games/{room['game_id']}/turns")[:-1] == turns[:-1]


def test_a_game_against_the_counter_is_stored_as_it_was_seen(api):
    rules = {"pickup": ["chosen", "counter"], "futures": 4}
    seen = [room := new_room(api, rules=rules, robots=[2], seed=1)]
    while (now := seen[-1])["status"] == "active":
        order = now["choosing"] and now["choosing"]["cards"][::-1]
        seen.append(flip(api, room, 1, order=order, auto=now["turn"] == 60))
    assert len(seen) > 60
    turns = read_all(api, f"/v1/games/{now['game_id']}/turns", limit=50)
    for verdict in filter(None, (each["last_turn"] for each in seen)):
        turn = turns[verdict["number"] - 1]
        assert (verdict["turned_up"], verdict["counts"]) == (turn["battles"], turn["counts"])
    structure = ok(api.get(f"/v1/games/{now['game_id']}/structure"))
    assert structure["cards_held"]["items"][-1] == {"turn": now["turn"], "counts": turns[-1]["counts"]}


def test_nobody_learns_an_order_before_its_cards_are_shown(api):
    """Two rooms differ only in an order, and look the same until it is played."""
    seen = []
    for order in ("KS 3H", "3H KS"):
        room = new_room(api, **BOTH)
        views = [flip_all(api, room), flip(api, room, 2), flip(api, room, 1, order=order), flip(api, room, 2)]
        views += [flip(api, room, 1, order="QS 4H"), flip(api, room, 1)]
        seen.append([view | {"id": None, "created_at": None} for view in views])
    assert seen[0][:-1] == seen[1][:-1]
    assert [views[-1]["battles"][0][0]["up"] for views in seen] == ["KS", "3H"]
    assert [view["choosing"] for view in seen[0][:2]] == [{"seat": 1, "cards": ["KS", "3H"]}] * 2


def test_an_order_comes_with_the_flip_of_its_own_seat(api):
    room = new_room(api, **BOTH | {"hands": ["KS", "3H 4H 5H"]})
    refused(try_flip(api, room, 1, order="KS 3H"), 409, "not_choosing")
    before = flip_all(api, room)
    refused(try_flip(api, room, 1), 409, "order_needed")
    refused(try_flip(api, room, 1, order="KS 4H"), 422, "bad_order")
    refused(try_flip(api, room, 2, order="KS 3H"), 409, "not_choosing")
    assert read(api, room) == before
    # The order decides this very flip, and a robot takes over only after it.
    flip(api, room, 2)
    assert flip(api, room, 1, order="3H KS", auto=True)["last_turn"]["winner"] == 2


@pytest.mark.slow
def test_a_retried_or_doubled_choice_counts_once_and_a_kill_loses_none(start_server, database_url):
    server = start_server(database_url=database_url)
    api, room = server.api, new_room(server.api, **BOTH)
    flip_all(api, room)
    chosen = flip(api, room, 1, key="once", order="3H KS")
    server.kill()
    server.start()
    assert flip(api, room, 1, key="once", order="3H KS") == chosen
    refused(try_flip(api, room, 1, order="KS 3H"), 409, "not_your_flip")
    flip(api, room, 2, auto=True)
    game_id = flip(api, room, 1, auto=True)["game_id"]
    turns = ok(api.get(f"/v1/games/{game_id}/turns"))["items"]
    assert [turn["taken"] for turn in turns[:2]] == [["3H", "KS"], ["QS", "4H"]]


@pytest.mark.parametrize("pickup", ["seat_order", "counter", "chosen"])
def test_a_verdict_shows_face_down_cards_only_where_pots_are_turned_up(api, pickup):
    room = new_room(api, **WAR | {"rules": {"pickup": ["random", pickup], "discard": "value in (2, 7, 9)"}})
    opened = flip_all(api, room)
    assert "2S" not in str(opened)
    verdict = flip_all(api, room)["last_turn"]
    if pickup == "seat_order":
        assert "2S" not in str(verdict)
        assert (verdict["discarded"], verdict["discarded_down"]) == (["7S", "7H", "9H"], 2)
    else:
        assert [laid["down"] for laid in verdict["turned_up"][1]] == [["2S", "3S", "4S"], ["2H", "3H", "4H"]]
        assert (verdict["discarded"], verdict["discarded_down"]) == (["7S", "7H", "2S", "2H", "9H"], 0)
    assert (verdict["pot"], verdict["counts"]) == (10, [6, 1])
    assert play_through(api, room)[-1]["winner"] == 1

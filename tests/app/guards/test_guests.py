from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.app.rooms.calls import flip, new_room
from tests.support.calls import ENDLESS, HUGE, finish_job, new_game, ok, play, refused, simulate, start_job
from tests.support.guests import GUESTS, KEY, client, guest_at
from tests.support.servers import eventually

TINY = {"deck": {"ranks": 4, "suits": 1}}
SLOW_ANALYSIS = {"deck": {"ranks": 10, "suits": 1}}


def do_a_bit_of_everything(api):
    game = new_game(api)
    for count in (1, 1, "all"):
        play(api, game, count)
    ok(api.get(f"/v1/games/{game['id']}/odds?turn=1"))
    room = new_room(api, robots=[2])
    with api.stream("GET", f"/v1/rooms/{room['id']}/events") as stream:
        assert stream.status_code == 200
        flip(api, room, 1)
        job = simulate(api, games=10_000)
    assert api.get(f"/v1/simulations/{job['id']}/games?limit=100").status_code == 200
    finish_job(api, start_job(api, "analyses", **TINY))


@pytest.mark.slow
def test_thirty_guests_behind_one_address_all_play_and_simulate(public):
    with guest_at(public, "192.0.2.30") as api, ThreadPoolExecutor(30) as pupils:
        list(pupils.map(do_a_bit_of_everything, [api] * 30))


@pytest.mark.slow
def test_a_guest_who_asks_for_everything_is_refused_and_holds_up_nobody(start_server):
    server = start_server(**GUESTS, guest_seconds=10_000)
    with guest_at(server, "192.0.2.1") as greedy, ThreadPoolExecutor(80) as threads, ExitStack() as streams:
        analyses = [start_job(greedy, "analyses", **SLOW_ANALYSIS) for _ in range(3)]
        replies = list(threads.map(lambda _: greedy.post("/v1/simulations", json=ENDLESS), range(60)))
        assert Counter(reply.status_code for reply in replies) == {202: 47, 429: 13}
        job = next(reply.headers["location"] for reply in replies if reply.status_code == 202)

        rooms = [new_room(greedy)["id"] for _ in range(4)]
        opened = [
            streams.enter_context(greedy.stream("GET", f"/v1/rooms/{rooms[n % 4]}/events"))
            for n in range(101)
        ]
        assert Counter(stream.status_code for stream in opened) == {200: 100, 429: 1}
        refused(greedy.get(f"{job}?wait=1"), 429, "too_many_streams")

        odds = f"/v1/games/{new_game(greedy, **HUGE)['id']}/odds"
        slow = [threads.submit(greedy.get, odds) for _ in range(70)]
        first = eventually(lambda: next((each.result() for each in slow if each.done()), None))
        refused(first, 429, "too_many_requests")
        assert first.headers["retry-after"]

        with client(server, KEY) as owner, guest_at(server, "192.0.2.2") as other:
            for api in (owner, other):
                do_a_bit_of_everything(api)
            # They did not wait for any of the greedy guest's work to end.
            assert [ok(owner.get(each))["status"] for each in analyses] == ["running", "queued", "queued"]
        server.stop()
        # Those who were still in line do not hold up the exit.
        assert {each.result().status_code for each in slow} <= {200, 429, 503}
    assert "ERROR" not in server.log


def test_guests_together_leave_places_for_the_keys_holder(start_server, database_url):
    server = start_server(**GUESTS, database_url=database_url, max_jobs=4, guest_records=3)
    for number in range(3):
        with guest_at(server, f"192.0.2.{number}") as api:
            start_job(api, **ENDLESS)
            new_game(api)
            new_room(api)
    refused(server.api.post("/v1/simulations"), 429, "too_many_jobs")
    for plural in ("games", "rooms"):
        refused(server.api.post(f"/v1/{plural}"), 429, "too_many_records")
    with client(server, KEY) as owner:
        new_game(owner)
        new_room(owner)
        start_job(owner)


def test_an_address_has_so_many_requests_a_minute_and_its_records_expire(start_server):
    server = start_server(**GUESTS, guest_requests_per_minute=4, guest_keep_days=1 / 86_400)
    guest = server.api
    with client(server, KEY) as owner, guest_at(server, "192.0.2.2") as other:
        kept = new_game(owner)
        made = [
            guest.post(f"/v1/{plural}").headers["location"] for plural in ("games", "rooms", "simulations")
        ]
        ok(guest.get("/v1/presets"))
        refused(reply := guest.get("/v1/presets"), 429, "too_many_requests")
        assert 30 < int(reply.headers["retry-after"]) <= 60
        ok(other.get("/v1/presets"))

        eventually(lambda: all(owner.get(address).status_code == 404 for address in made))
        ok(owner.get(f"/v1/games/{kept['id']}"))


def test_png_cards_need_no_key_but_count_among_an_addresss_requests(start_server):
    stranger = start_server(api_key="open-sesame", guest_requests_per_minute=1).api
    assert stranger.get("/v1/cards/2.png").headers["content-type"] == "image/png"
    refused(stranger.get("/v1/cards/3.png"), 429, "too_many_requests")
    assert stranger.get("/v1/cards/3.svg").status_code == 200

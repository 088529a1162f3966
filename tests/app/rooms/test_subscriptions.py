from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from tests.app.rooms.calls import WAR, as_seat, flip, new_room, play_through, read
from tests.support.calls import events, ok, refused
from tests.support.servers import eventually


def following(api, room, **options):
    return api.stream("GET", f"/v1/rooms/{room['id']}/events", **options)


def test_a_stream_has_every_version_and_then_its_end(each_api):
    room = new_room(each_api, **WAR)
    with following(each_api, room) as stream:
        seen = play_through(each_api, room)
        assert list(events(stream)) == [*(("room", each) for each in seen[:-1]), ("end", seen[-1])]
    with following(each_api, room) as stream:
        assert list(events(stream)) == [("end", seen[-1])]


def test_a_wait_answers_with_a_change_or_when_its_time_is_up(api):
    room = new_room(api, **WAR)
    assert read(api, room, after=0, wait=0.05)["version"] == 0
    with ThreadPoolExecutor() as waiters:
        waiting = waiters.submit(read, api, room, after=1, wait=100)
        flip(api, room, 1)
        assert flip(api, room, 2) == waiting.result()
    assert read(api, room, after=0, wait=100)["version"] == 2
    ended = play_through(api, room)[-1]
    assert read(api, room, after=ended["version"], wait=300) == ended


def test_deleting_a_room_ends_its_streams(api):
    room = new_room(api)
    with following(api, room) as stream:
        api.delete(f"/v1/rooms/{room['id']}")
        assert [name for name, _ in events(stream)] == ["room"]
    refused(api.get(f"/v1/rooms/{room['id']}/events"), 404)
    refused(api.get(f"/v1/rooms/{room['id']}?wait=1"), 404)


def test_watchers_are_capped_and_cannot_shut_out_a_player(api):
    room = new_room(api)
    address = f"/v1/rooms/{room['id']}"
    with ExitStack() as streams:
        assert {streams.enter_context(following(api, room)).status_code for _ in range(39)} == {200}
        with following(api, room):
            for reply in (api.get(f"{address}/events"), api.get(f"{address}?wait=1")):
                refused(reply, 429, "too_many_streams")
            ok(api.get(address))
            ok(api.get(f"{address}?wait=0.01", headers=as_seat(room, 1)))
        eventually(lambda: api.get(f"{address}?wait=0.01").status_code == 200)

        # A wait that its client gives up frees its quota too.
        with pytest.raises(httpx.ReadTimeout):
            api.get(f"{address}?wait=300", timeout=0.2)
        eventually(lambda: api.get(f"{address}?wait=0.01").status_code == 200)


@pytest.mark.slow
def test_two_processes_serve_one_room_and_it_outlives_kill_9(start_server, database_url):
    one, other = (start_server(database_url=database_url, wait=False) for _ in range(2))
    room = new_room(one.ready().api, **WAR)
    with following(other.ready().api, room) as stream:
        versions = (data for _, data in events(stream))
        assert next(versions)["version"] == 0
        assert flip(one.api, room, 1) == next(versions)
        assert flip(other.api, room, 2) == next(versions)
        in_the_war = flip(one.api, room, 2)
        one.kill()
        assert next(versions) == in_the_war

        # Stopping does not wait for the stream, which closes with no end.
        other.stop()
        assert list(versions) == []
    assert read(one.start().api, room) == in_the_war
    assert play_through(one.api, room)[-1]["winner"] == 1
    assert "Traceback" not in one.log + other.log


def test_an_idle_room_expires_and_its_stream_closes(start_server):
    api = start_server(room_idle_days=1 / 86_400).api
    ended, idle = new_room(api, robots=[1, 2]), new_room(api)
    with following(api, idle) as stream:
        assert [name for name, _ in events(stream)] == ["room"]
    for room in (ended, idle):
        refused(api.get(f"/v1/rooms/{room['id']}"), 404)
    ok(api.get(f"/v1/games/{ended['game_id']}"))

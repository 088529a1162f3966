"""The default limits, and the heaviest requests that they allow, on one server under a cap on memory."""

import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path

import psutil
import pytest

from app.database import new_id
from app.jobs.tables import JobRow
from tests.app.rooms.calls import as_seat, new_room, read
from tests.support.calls import (
    ENDLESS,
    HUGE,
    STALEMATE,
    events,
    new_game,
    ok,
    play,
    progress,
    refused,
    simulate,
    start_job,
)
from tests.support.servers import Server, eventually

# What the server may grow by, beyond its size once all is loaded.
MAX_GROWTH = 400 * 2**20
CROWDED = HUGE | {"players": 64}
LONGEST = {"max_turns": 10**7}
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not psutil.LINUX, reason="Only Linux tells the peak memory of a process"),
]

VARIANTS = [{"name": str(number)} for number in range(129)]
HEAVY = {
    "crowded": CROWDED,
    "all ties": {"players": 64, "deck": {"ranks": 1, "suits": 4096}, "rules": LONGEST | {"face_down": 0}},
    "fixed": HUGE | {"rules": LONGEST | {"pickup": "high_first"}},
}


def peak_memory(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])


@pytest.fixture(scope="module")
def warm_server(tmp_path_factory):
    """With one thread and one place for a long request, whatever does not give way starves the rest."""
    with closing(
        Server(tmp_path_factory.mktemp("limits"), threads=1, max_long_requests=1).launch()
    ) as server:
        game = new_game(server.ready().api)
        for route in ("odds", "charts/cards.png"):
            server.api.get(f"/v1/games/{game['id']}/{route}").raise_for_status()
        yield server, peak_memory(server) + MAX_GROWTH


@pytest.fixture
def server(warm_server):
    server, cap = warm_server
    yield server
    assert peak_memory(server) < cap
    assert "Traceback" not in server.log


@pytest.fixture
def api(server):
    return server.api


def others_are_served(api):
    ok(api.get("/healthz"))
    play(api, new_game(api))
    simulate(api, games=100)


def is_busy(server):
    return psutil.Process(server.process.pid).cpu_percent(0.3) > 5


@pytest.mark.parametrize(
    ("path", "body", "limit"),
    [
        ("games", {"players": 65}, "64"),
        ("games", {"players": ["x" * 101, "y"]}, "100"),
        ("games", {"deck": {"ranks": 4096, "suits": 4096}}, "4,096"),
        ("games", {"hands": ["2 " * 200_000, "3"]}, "4,096"),
        ("games", {"hands": [[2] * 200_000, [3]]}, "4,096"),
        ("games", {"hands": [{"holding": "A", "size": 4097}, "rest"]}, "4,096"),
        ("games", {"rules": {"max_turns": 10**7 + 1}}, "10,000,000"),
        ("simulations", {"games": 10**10 + 1}, "10,000,000,000"),
        ("simulations", HEAVY["fixed"] | {"games": "all"}, "10,000,000,000"),
        ("comparisons", {"variants": VARIANTS}, "128"),
        ("comparisons", {"variants": VARIANTS[:1] * 50_000}, "128"),
        ("comparisons", {"variants": [1] * 340_000}, "128"),
        ("comparisons", {"sweep": {"of": "players", "values": [2] * 340_000}}, "128"),
        ("games", {"players": [1] * 340_000}, "64"),
        ("games", {"hands": [1] * 340_000}, "64"),
        ("games", {"deck": {"cards": [[]] * 250_000}}, "4,096"),
        ("games", {"rules": {"pickup": [1] * 340_000}}, "64"),
        ("rooms", {"robots": [0] * 340_000}, "64"),
        ("analyses", CROWDED, "limit"),
    ],
)
def test_a_body_past_a_limit_is_told_the_limit(api, path, body, limit):
    assert limit in refused(api.post(f"/v1/{path}", json=body), 422)["detail"]


def test_every_list_in_a_request_has_a_bound(api):
    """Pydantic stops at a list's bound. With none, it makes an error for each of any number of entries."""

    def unbounded(part, place):
        if isinstance(part, dict):
            if "$ref" in part:
                yield from unbounded(schemas[name := part["$ref"].rpartition("/")[2]], name)
            if part.get("type") == "array" and "maxItems" not in part:
                yield place
            for name, field in part.get("properties", {}).items():
                yield from unbounded(field, f"{place}.{name}")
            for inner in (part.get("items"), *part.get("anyOf", ()), *part.get("oneOf", ())):
                yield from unbounded(inner, place)

    document = ok(api.get("/openapi.json"))
    schemas = document["components"]["schemas"]
    bodies = (each["post"].get("requestBody") for each in document["paths"].values() if "post" in each)
    found = {
        place
        for body in bodies
        if body
        for place in unbounded(body["content"]["application/json"]["schema"], "")
    }
    # These are counted against a setting, and are refused at their first fault.
    deals = {"SimulationRequest.deals", "ComparisonRequest.deals"}
    assert found == {"ComparisonRequest.variants", "SweepRequest.values", *deals}


def test_variants_full_of_faults_are_refused_at_the_first(api):
    variants = [each | {"hands": [[[]] * 2000, "rest"]} for each in VARIANTS[:128]]
    problem = refused(api.post("/v1/comparisons", json={"variants": variants}), 422, "bad_input")
    assert problem["errors"][0]["loc"] == ["body", "variants", 0, "hands", 0, 0]


def test_a_large_body_means_the_same_as_a_small_one(api):
    hands = [list(range(2, 2002)), list(range(2002, 4002))]
    assert new_game(api, hands=hands)["setup"]["hands"] == [list(map(str, hand)) for hand in hands]


@pytest.mark.parametrize("path", ["games", "simulations", "analyses", "comparisons"])
def test_a_page_has_at_most_a_thousand_items(api, path):
    ok(api.get(f"/v1/{path}?limit=1000"))
    assert "1,000" in refused(api.get(f"/v1/{path}?limit=1001"), 422)["detail"]


@pytest.mark.parametrize("setup", HEAVY.values(), ids=HEAVY)
def test_all_that_can_be_asked_of_a_heavy_game(api, setup):
    ok(api.post("/v1/state-space", json=setup))
    game = play(api, new_game(api, **setup), 1000)["game"]
    for route in ("turns?limit=1000", "odds/history?know=cards&points=3", "structure", "charts/cards.png"):
        api.get(f"/v1/games/{game['id']}/{route}").raise_for_status()


def test_a_long_request_gives_way_and_ends_when_its_client_hangs_up(server, api):
    address = f"/v1/games/{new_game(api, **STALEMATE)['id']}"
    with socket.create_connection(("127.0.0.1", server.port)) as client:
        head = f"POST {address}/turns HTTP/1.1\r\nHost: localhost\r\nContent-Length: 15\r\n\r\n"
        client.sendall(head.encode() + b'{"count":"all"}')
        eventually(lambda: is_busy(server))
        others_are_served(api)
    eventually(lambda: f"{address}/turns 408" in server.log)
    assert ok(api.get(address))["turn"] == 0


def test_so_does_a_long_read(server, api):
    address = f"/v1/games/{play(api, new_game(api, **CROWDED), 199)['game']['id']}/odds/history?points=200"
    with socket.create_connection(("127.0.0.1", server.port)) as client:
        client.sendall(f"GET {address} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    eventually(lambda: f"{address} 408" in server.log)


def test_robots_stop_where_they_are_when_the_last_player_hangs_up(server, api):
    room = new_room(api, **STALEMATE, robots=list(range(2, 65)))
    with closing(HTTPConnection("127.0.0.1", server.port)) as client:
        eventually(lambda: not is_busy(server))
        client.request("POST", f"/v1/rooms/{room['id']}/flips", '{"auto": true}', as_seat(room, 1))
        eventually(lambda: is_busy(server))
    stopped = eventually(lambda: (now := read(api, room))["turn"] and now)
    assert (stopped["status"], stopped["waiting_for"]) == ("active", [])


def test_the_heaviest_jobs_give_way_and_can_be_cancelled(server, api):
    lopsided = {"deck": {"ranks": 1, "suits": 4094, "jokers": 2}, "rules": "bataille", "games": "all"}
    jobs = [
        start_job(api, "comparisons", **CROWDED, **ENDLESS, variants=VARIANTS[:32]),
        start_job(api, **lopsided),
        *(start_job(api, **setup, **ENDLESS) for setup in HEAVY.values()),
    ]
    others_are_served(api)
    for job in jobs:
        assert ok(api.post(f"{job}/cancel"))["status"] == "cancelled"
    eventually(lambda: not is_busy(server))


def test_a_comparison_of_128_variants_holds_up_nobody(api):
    job = start_job(api, "comparisons", **ENDLESS, variants=VARIANTS[:128])
    progress(api, job)
    others_are_served(api)
    assert len(ok(api.post(f"{job}/cancel"))["result"]["variants"]) == 128


def test_a_page_of_huge_results(server, api):
    """Each has a share for every seat, in every variant, for every count of top cards that was dealt."""
    wide = {"players": 64, "deck": {"ranks": 2, "suits": 2048}, "rules": {"max_turns": 1}, "seed": 1}
    job = ok(api.post("/v1/comparisons?wait=100", json=wide | {"games": 300, "variants": VARIANTS[:32]}))
    with server.database() as db, db.write() as session:
        row = session.get(JobRow, job["id"])
        columns = {column.name: getattr(row, column.name) for column in JobRow.__table__.columns}
        session.add_all(JobRow(**columns | {"id": new_id()}) for _ in range(25))
    page = ok(api.get("/v1/comparisons?limit=1000"))
    assert page["next"]
    assert page["items"][0]["result"] == job["result"]


def test_streams_of_a_huge_result_get_it_whole_within_the_cap_on_memory(server, api):
    wide = {"players": 64, "deck": {"ranks": 2, "suits": 2048}, "rules": {"max_turns": 1}, "seed": 1}
    job = start_job(api, "comparisons", **wide, **ENDLESS, variants=VARIANTS[:32])
    progress(api, job, beyond=200)
    with ExitStack() as stack:
        streams = [stack.enter_context(api.stream("GET", f"{job}/events")) for _ in range(90)]
        others_are_served(api)
        cancelled = ok(api.post(f"{job}/cancel"))
        assert list(events(streams[0]))[-1] == ("end", cancelled)
    assert len(cancelled["result"]["variants"]) == 32

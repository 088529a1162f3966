"""Every kind of costly work counts against a guest's processor time."""

from tests.app.rooms.calls import as_seat, new_room
from tests.support.calls import finish_job, new_game, ok, refused, simulate, start_job
from tests.support.guests import guest_at


def test_a_guest_with_no_time_gets_only_what_is_cheap(start_server):
    server = start_server(guest_seconds=1e-9)
    owner, sweep = server.api, {"of": "rules.max_turns", "values": {"from": 1000, "to": 1079}}
    simulation = f"/v1/simulations/{simulate(owner, games=10)['id']}"
    finish_job(owner, comparison := start_job(owner, "comparisons", games=10, variants=[{"name": "a"}]))
    finish_job(owner, large := start_job(owner, "comparisons", games=100, sweep=sweep))
    huge, small = new_room(owner, deck={"ranks": 1, "suits": 4096}), new_room(owner)
    with guest_at(server, "192.0.2.1") as guest:
        for costly in (
            large,
            f"{simulation}/charts/survival.svg",
            f"{simulation}/histogram",
            f"{comparison}/charts/survival.svg",
            f"{comparison}/table.csv",
            f"/v1/games/{new_game(owner)['id']}/charts/cards.svg",
            f"/v1/rooms/{huge['id']}",
            f"/v1/rooms/{huge['id']}/events",
        ):
            refused(guest.get(costly), 422, "over_budget")
        refused(guest.post(f"/v1/rooms/{huge['id']}/flips", headers=as_seat(huge, 1)), 422, "over_budget")
        for body in (b"{}" + b" " * 20_000, b"A\n" * 4000):
            refused(guest.post("/v1/games", content=body), 422, "over_budget")
        refused(guest.post("/v1/rooms/qr-code", json={"link": "#/rooms/"}), 422, "over_budget")
        ok(guest.get(comparison))
        ok(guest.get(f"/v1/rooms/{small['id']}"))
    assert ok(owner.get(f"/v1/rooms/{huge['id']}"))["waiting_for"] == [1, 2]

"""Friends at different browsers, and guests."""

import re
from itertools import product

import pytest
from playwright.sync_api import expect

from tests.app.rooms.calls import WAR, flip, new_room, read
from tests.app.web.browsing import (
    PHONE,
    expect_counts,
    expect_drawn,
    expect_headline,
    expect_status,
    expect_turn,
    open_dialog,
    overflows,
    press,
    shown_cards,
    sit_down,
)
from tests.support.calls import ok, simulate
from tests.support.guests import GUESTS, KEY, client
from tests.support.servers import eventually


def expect_awaited(page, words):
    expect(page.locator("#awaited")).to_have_text(words)


def expect_all(pages, headline, cards):
    for page in pages:
        expect_headline(page, headline)
        assert shown_cards(page) == cards


def test_two_players_and_a_watcher_play_through_a_war_with_nothing_but_links(open_page, start_server):
    server = start_server(api_key="open-sesame")
    room = new_room(server.api, headers=KEY, players=["Ann", "Bob"], **WAR)
    outage = ["ERR_CONNECTION", "ERR_EMPTY_RESPONSE"]
    everyone = [open_page(server.url, refusals=outage, **options) for options in ({}, PHONE, {})]
    ann, bob, watcher = everyone
    for page, link in zip(
        everyone, [*(seat["link"] for seat in room["seats"]), room["watch_link"]], strict=True
    ):
        page.goto(link)
    expect_awaited(watcher, "Waiting for Ann and Bob…")
    expect(watcher.locator("#about-room")).to_contain_text("maker chose the seed or the hands")

    press(ann, "Flip")
    expect_all(everyone, "Ann shows the 7 of spades", ["7S"])
    expect_awaited(ann, "Waiting for Bob…")
    expect_awaited(bob, "Your flip.")
    press(bob, "Flip")
    expect_all(everyone, "War!", ["7S", "7H"])

    press(bob, "Fight!")
    expect_awaited(bob, "Waiting for Ann…")
    bob.reload()
    for page in everyone:
        expect_counts(page, [5, 1])
        expect(page.locator(".card.down")).to_have_count(3)
    expect_all(everyone, "War!", ["7S", "9H"])
    expect_awaited(bob, "Waiting for Ann…")
    assert not overflows(bob)

    server.kill()
    expect_awaited(ann, "The connection is lost. Trying again…")
    server.start()
    expect_awaited(ann, "Your flip.")
    ann.keyboard.press("Space")
    expect_all(everyone, "Ann wins the war!", ["KS", "9H"])

    press(ann, "Flip")
    press(bob, "Hand over to a robot")
    press(bob, "Hand over")
    expect_all(everyone, "Ann wins the game!", ["QS", "5H"])

    press(watcher, "Replay")
    expect_turn(watcher, "The deal")
    expect(watcher.locator("#odds-note")).to_contain_text("at the deal")
    press(watcher, "Flip")
    expect_headline(watcher, "War!")
    assert not any(seat["token"] in server.log for seat in room["seats"])


def test_play_with_a_friend_offers_links_that_take_their_seats(open_page, api):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    sit_down(page, api, players=["Ann", "<b>Bob"], rules="bicycle", seed=1)
    press(page, "Play with a friend")
    expect(page.locator("#deal-summary")).to_have_text("Shuffles 52 cards for Ann and <b>Bob · Bicycle rules")
    press(page, "Make the room")
    expect(page.locator("#invitations h3")).to_have_text(["<b>Bob", "Anyone who wants to watch", "Ann (you)"])
    expect(page.locator("#only-here")).to_contain_text("will not reach another device")
    code = page.get_by_alt_text("The QR code for <b>Bob")
    expect(code).to_have_attribute("src", re.compile("blob:"))
    expect_drawn(code)
    page.get_by_role("button", name="Copy link").first.click()
    expect(page.get_by_text("Copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    room = ok(api.get(f"/v1/rooms/{link.split('/')[-3]}"))
    assert (room["rules"]["face_down"], room["prepared"]) == (1, False)

    friend = open_page()
    friend.goto(link)
    press(friend, "Flip")
    expect_awaited(friend, "Waiting for Ann…")
    expect(friend.locator("#house-rules")).to_contain_text("Cards face down in a war: 1")
    press(friend, "Play with a friend")
    expect(friend.get_by_text("Its game is still going.")).to_be_visible()

    page.close()
    page = page.context.new_page()
    page.goto("/")
    page.get_by_role("link", name="Back to your room: Ann and <b>Bob, as Ann").click()
    expect_awaited(page, "Your flip.")
    press(page, "Links")
    expect(page.get_by_label("The link for <b>Bob")).to_have_value(link)
    page.get_by_label("address on your network").fill("war.example")
    expect(page.get_by_label("The link for <b>Bob")).to_have_value(link.replace("127.0.0.1", "war.example"))


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_a_page_that_was_offline_catches_up(open_page, api, motion):
    room = new_room(api, players=3, robots=[3], seed=1)
    page = open_page(refusals=["ERR_INTERNET_DISCONNECTED"], reduced_motion=motion)
    page.goto(room["watch_link"])
    expect_awaited(page, "Waiting for Player 1 and Player 2…")
    page.context.set_offline(True)
    latest = room
    while latest["turn"] < 5:
        latest = flip(api, room, latest["waiting_for"][0])
    page.context.set_offline(False)
    expect(page.locator("#about-room")).to_contain_text("5 turns played")
    expect_counts(page, latest["last_turn"]["counts"])


def test_everyone_follows_into_the_rematch_of_a_room_with_pasted_hands(open_page, api):
    ann, bob, watcher = everyone = [open_page(), open_page(**PHONE), open_page()]
    open_dialog(ann, "Bring your own deal")
    press(ann, "Cancel")
    press(ann, "Play with a friend")
    ann.get_by_label("Player 1").fill("Ann")
    ann.get_by_label("Player 2").fill("Bob")
    ann.get_by_label("Paste the hands").fill("K / 2")
    press(ann, "Make the room")
    links = [ann.get_by_label(f"The link for {name}").input_value() for name in ("Bob", "Anyone")]
    press(ann, "To the table")
    bob.goto(links[0])
    watcher.goto(links[1])
    for page in (ann, bob):
        press(page, "Flip")
    for page in everyone:
        expect(page.locator("#score")).to_have_text("After 1 game: Ann 1 · Bob 0")
    press(watcher, "Replay")
    expect_turn(watcher, "The deal")

    press(bob, "Play again")
    for page, who in zip(everyone, ("Ann", "Bob", "watching"), strict=True):
        expect(page.locator("#about-room")).to_have_text(f"You are {who} · 0 turns played")
    for page in (ann, bob):
        press(page, "Flip")
    expect(watcher.locator("#score")).to_contain_text("After 2 games")
    press(ann, "Links")
    latest = ann.get_by_label("The link for Bob").input_value()
    bob.goto(links[0])
    expect(bob).to_have_url(latest)


def test_a_lost_flip_a_failed_read_and_hidden_tabs_do_not_stop_play(open_page, api):
    room = new_room(api, **WAR)
    page = open_page(refusals=[500])
    page.route("**/v1/rooms/*wait=*", lambda route: route.fulfill(status=500), times=1)
    page.route("**/seat", lambda route: route.fulfill(status=500), times=1)
    page.route("**/flips", lambda route: None, times=1)
    page.goto(room["seats"][0]["link"])
    expect_awaited(page, "The connection is lost. Trying again…")
    expect_awaited(page, "Your flip.")

    def flips():
        page.locator("#felt").click()
        return read(api, room)["waiting_for"] == [2]

    eventually(flips)
    expect_awaited(page, "Waiting for Player 2…")
    with page.expect_event("requestfailed", lambda request: "wait=" in request.url):
        page.evaluate("""() => {
            Object.defineProperty(document, "hidden", { value: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""")
    with page.expect_request("**/v1/rooms/*") as asked:
        flip(api, room, 2)
    assert "wait=" not in asked.value.url
    expect(page).to_have_title("Your flip · Warroom")


def test_a_spoilt_link_never_misleads(open_page, api):
    room = new_room(api, players=["Ann", "Bob"])
    page, link = open_page(refusals=[401, 404]), room["seats"][1]["link"]
    for spoilt, who in [
        *[(link + mark, "Bob") for mark in (".", ").", "/")],
        (link.replace("/2/", "/1/"), "Bob"),
        (link.rpartition("/")[0], "watching"),
        (link[:-1], "watching"),
    ]:
        page.goto("/healthz")
        page.goto(spoilt)
        expect(page.locator("#about-room")).to_contain_text(f"You are {who}")
        assert page.get_by_text("you can only watch").is_visible() == (who == "watching")
    api.delete(f"/v1/rooms/{room['id']}")
    expect_headline(page, "There is no such room")
    page.goto("/#/roo")
    expect_headline(page, "There is no such page")


def test_five_names_can_be_read_on_the_narrowest_phone(open_page, api):
    page = open_page(**PHONE)
    page.goto(new_room(api, players=["Ann", "Bob", "Cleo", "Grandma", "Dad"])["seats"][0]["link"])
    expect(page.locator(".tag")).to_have_text(["you · to flip", *["to flip"] * 4])
    expect(page.locator("#with-friend")).to_be_visible()
    tags, names = (
        [each.bounding_box() for each in page.locator(kind).all()] for kind in (".tag", ".seat .name")
    )
    for tag, name in product(tags, names):
        assert any(
            tag[at] >= name[at] + name[size] or name[at] >= tag[at] + tag[size]
            for at, size in (("x", "width"), ("y", "height"))
        )
    assert not overflows(page)


def test_a_guest_needs_no_key_and_stores_nothing_until_they_flip(open_page, start_server):
    server = start_server(**GUESTS, guest_seconds=0.5)

    def stored(plural):
        return ok(server.api.get(f"/v1/{plural}", headers=KEY))["items"]

    # The lab plays a run's games again, which may or may not fit into so small a budget.
    page = open_page(server.url, refusals=["ERR_INCOMPLETE", 422])
    page.goto("/")
    expect_counts(page, [26, 26])
    assert stored("games") == []
    press(page, "Flip")
    expect_turn(page, "Turn 1")
    assert [game["turn"] for game in stored("games")] == [1]

    press(page, "New game")
    page.get_by_label("Player 1").fill("Ann")
    page.get_by_text("Bring your own deal").click()
    page.get_by_label("Paste the hands").fill("K 5\n2 9 3")
    press(page, "Deal")
    expect_counts(page, [2, 3])

    owners = ok(server.api.post("/v1/games", json={"hands": ["K 5", "2 9"]}, headers=KEY), 201)["id"]
    ok(server.api.post(f"/v1/games/{owners}/turns", headers=KEY))
    page.goto(f"/#/games/{owners}?turn=0")
    expect_counts(page, [2, 2])
    press(page, "Autoplay")
    expect(page.get_by_role("button", name="Owner’s game")).to_be_disabled()
    expect_counts(page, [3, 1])
    expect(page.get_by_role("button", name="Deal your own")).to_be_visible()

    ok(server.api.post("/v1/simulations", headers=KEY), 202)
    page.get_by_role("link", name="Lab").click()
    expect(page.locator("#past")).to_contain_text("Nothing has been run yet.You are a guest.")
    expect(page.locator("#past")).to_contain_text("stops after 0.5 seconds of computing, is kept for 7 days")
    page.get_by_label("Games", exact=True).fill("1e10")
    page.locator("#experiment button.gold").click()
    expect_status(page, r"Stopped after [\d,]+ of .* after 0.5 seconds of computing")
    later = page.context.new_page()
    later.goto("/#/lab")
    expect(later.locator("#past li")).to_have_count(1)

    press(later, "Enter the key")
    later.get_by_label("API key").fill("a guess")
    press(later, "Enter")
    expect(later.get_by_text("did not accept")).to_be_visible()
    later.reload()
    press(later, "Enter the key")
    later.get_by_label("API key").fill("open-sesame")
    press(later, "Enter")
    expect(later.locator("#past li")).to_have_count(2)


def test_a_guest_is_told_why_a_download_broke_off(open_page, start_server):
    server = start_server(**GUESTS, guest_seconds=0.1)
    # Playing these again takes many times the budget.
    with client(server, KEY) as owner:
        job = simulate(owner, games=40_000, players=3, deck={"suits": 16})
    page = open_page(server.url, refusals=["ERR_INCOMPLETE", 422])
    page.goto(f"/#/simulations/{job['id']}")
    page.locator("#run").get_by_role("button", name="(NDJSON)").click()
    expect(page.locator("#notice")).to_contain_text("more computing than a guest may use")


def test_a_guest_of_a_service_with_no_key_is_offered_none(open_page):
    page = open_page(extra_http_headers={"X-Forwarded-For": "203.0.113.9"})
    page.goto("/#/lab")
    expect(page.locator("#past")).to_contain_text("You are a guest.")
    expect(page.get_by_role("button", name="Enter the key")).to_have_count(0)

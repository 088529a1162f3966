"""Friends at different browsers, and guests."""

import re

import pytest
from playwright.sync_api import expect

from tests.app.access.guests.calls import GUESTS, KEY
from tests.app.rooms.calls import WAR, flip, new_room
from tests.app.web.browsing import (
    PHONE,
    expect_counts,
    expect_drawn,
    expect_headline,
    expect_status,
    expect_turn,
    overflows,
    press,
    shown_cards,
    sit_down,
)
from tests.support.calls import ok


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
    page.reload()
    expect_awaited(page, "Your flip.")
    press(page, "Links")
    expect(page.get_by_label("The link for <b>Bob")).to_have_value(link)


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


def test_a_spoilt_link_watches_and_a_deleted_room_says_so(open_page, api):
    room = new_room(api)
    page = open_page(refusals=[401, 404])
    page.goto(room["seats"][0]["link"][:-1])
    press(page, "Flip")
    expect(page.locator("#notice")).to_contain_text("you can only watch")
    api.delete(f"/v1/rooms/{room['id']}")
    expect_headline(page, "There is no such room")


def test_a_guest_needs_no_key_and_stores_nothing_until_they_flip(open_page, start_server):
    server = start_server(**GUESTS, guest_seconds=0.5)

    def stored(plural):
        return ok(server.api.get(f"/v1/{plural}", headers=KEY))["items"]

    page = open_page(server.url)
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

    ok(server.api.post("/v1/simulations", headers=KEY), 202)
    page.get_by_role("link", name="Lab").click()
    expect(page.locator("#past")).to_contain_text("Nothing has been run yet.You are a guest.")
    page.get_by_label("Games", exact=True).fill("1e10")
    page.locator("#experiment button.gold").click()
    expect_status(page, r"Stopped after [\d,]+ of .* after 0.5 seconds of computing")
    later = page.context.new_page()
    later.goto("/#/lab")
    expect(later.locator("#past li")).to_have_count(1)

    press(later, "Enter the key")
    later.get_by_label("API key").fill("open-sesame")
    press(later, "Enter")
    expect(later.locator("#past li")).to_have_count(2)

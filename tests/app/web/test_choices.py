"""Choosing the order of a pot, on the solo table and in a room."""

from playwright.sync_api import expect

from tests.app.rooms.calls import WAR, flip, new_room
from tests.app.web.browsing import (
    PHONE,
    expect_counts,
    expect_headline,
    expect_turn,
    on_show,
    open_dialog,
    overflows,
    press,
    sit_down,
)
from tests.support.calls import ok

LONG_WAR = {"hands": ["AS 7S 2S 3S 4S KS QS JS", "8H 7H 2H 3H 4H 9H 5H 6H 10H"]}


def pot_card(page, name):
    return page.locator("#pot").get_by_role("button", name=name, exact=True)


def drag_by_touch(page, *names):
    boxes = [pot_card(page, name).bounding_box() for name in names]
    start, end = ([{"x": box["x"] + 20, "y": box["y"] + 20}] for box in boxes)
    device = page.context.new_cdp_session(page)
    for kind, points in (("touchStart", start), ("touchMove", end), ("touchEnd", [])):
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def expect_pot(page, cards):
    pictures = page.locator("#pot img")
    expect(pictures).to_have_count(len(cards.split()))
    sources = pictures.evaluate_all("all => all.map(each => each.src)")
    assert [source.rpartition("/")[2].removesuffix(".svg") for source in sources] == cards.split()


def taken(api, game_id):
    return [" ".join(turn["taken"]) for turn in ok(api.get(f"/v1/games/{game_id}/turns"))["items"]]


def test_the_form_offers_choosing_and_an_opponent_and_keeps_them(page, api):
    open_dialog(page)
    page.get_by_label("You choose the order").check()
    page.get_by_label("Opponent").select_option("The card counter")
    press(page, "Add a player")
    press(page, "Deal")
    expect(page.locator(".seat")).to_have_count(3)
    assert on_show(page, api, "games")["setup"]["rules"]["pickup"] == ["chosen", "counter", "counter"]

    page.reload()
    expect_turn(page, "The deal")
    press(page, "New game")
    expect(page.get_by_label("Opponent")).to_have_value("counter")
    page.get_by_label("You choose the order").uncheck()
    press(page, "One fewer")
    press(page, "Deal")
    expect(page.locator(".seat")).to_have_count(2)
    assert on_show(page, api, "games")["setup"]["rules"]["pickup"] == ["random", "counter"]

    press(page, "Play with a friend")
    page.get_by_label("Everyone chooses the order").check()
    press(page, "Make the room")
    assert on_show(page, api, "rooms")["rules"]["pickup"] == "chosen"


def test_a_pot_is_swapped_dragged_or_left_and_the_hidden_order_stays_hidden(page, api):
    sit_down(page, api)
    page.get_by_label("What the odds know").select_option("order")
    game = sit_down(page, api, **LONG_WAR, rules={"pickup": ["chosen", "high_first"]}, seed=4321)
    asked = []
    page.on("request", lambda request: game["id"] in request.url and asked.append(request.url))
    expect(page.locator("#know")).to_be_hidden()
    press(page, "Flip")
    expect_pot(page, "AS 8H")
    page.keyboard.press("s")
    expect_pot(page, "8H AS")
    press(page, "One turn back")
    expect_pot(page, "")
    press(page, "Flip")
    expect_pot(page, "8H AS")
    page.keyboard.press("Space")
    expect_headline(page, "War!")
    expect_pot(page, "")
    press(page, "Fight!")
    expect_pot(page, "7S 7H 2S 2H 3S 3H 4S 4H KS 9H")
    page.reload()

    pot_card(page, "king of spades").drag_to(pot_card(page, "7 of spades"))
    expect_pot(page, "KS 7S 7H 2S 2H 3S 3H 4S 4H 9H")
    pot_card(page, "9 of hearts").click()
    pot_card(page, "7 of spades").click()
    pot_card(page, "4 of hearts").press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect_pot(page, order := "KS 9H 7H 2S 2H 3S 4H 3H 4S 7S")
    expect(page.locator("#odds-note")).to_contain_text("taken as random")
    assert "4321" not in page.locator("#play").inner_text()
    assert any("know=cards" in url for url in asked) and not any("know=order" in url for url in asked)

    press(page, "To the end")
    expect(page.locator("#flip")).to_have_text("Game over")
    assert taken(api, game["id"])[:3] == ["8H AS", order, "QS 5H"]
    expect(page.locator("#about-game")).to_contain_text("seed 4321")


def test_in_a_room_only_its_taker_orders_a_pot_and_all_see_it(open_page, api):
    rules = {"pickup": "chosen", "discard": "value in (2, 3, 7)"}
    room = new_room(api, **WAR | {"rules": rules, "hands": [WAR["hands"][0], WAR["hands"][1] + " 6H"]})
    ann, bob = open_page(**PHONE), open_page()
    for page, seat in zip((ann, bob), room["seats"], strict=True):
        page.goto(seat["link"])
    for seat in (1, 2, 1, 2):
        flip(api, room, seat)
    expect_pot(bob, "7S 7H 2S 3S 4S KS 2H 3H 4H 9H")
    expect(bob.locator("#pot button:visible")).to_have_count(0)
    expect_pot(ann, "4S 4H KS 9H")
    expect_counts(ann, [5, 2])
    drag_by_touch(ann, "king of spades", "4 of spades")
    pot_card(ann, "4 of spades").tap()
    pot_card(ann, "4 of hearts").tap()
    press(bob, "Flip")
    expect_counts(ann, [5, 1])
    expect_pot(ann, "KS 4H 4S 9H")
    assert not overflows(ann)

    press(ann, "Flip")
    expect_pot(ann, "QS 5H")
    pot_card(ann, "5 of hearts").tap()
    press(ann, "Flip")
    expect_counts(bob, [5, 1])
    assert taken(api, flip(api, room, 2)["game_id"])[:2] == ["KS 4H 4S 9H", "5H QS"]

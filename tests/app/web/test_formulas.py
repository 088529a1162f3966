"""Rules as formulas: in the form, at the table and in the Lab."""

import pytest
from playwright.sync_api import expect

from tests.app.rooms.calls import new_room
from tests.app.web.browsing import (
    PHONE,
    expect_counts,
    expect_error_beside,
    expect_status,
    on_show,
    open_dialog,
    overflows,
    press,
    sit_down,
)
from tests.app.web.test_house_rules import deal, expect_story


def field(scope, loc):
    return scope.locator(f'.field[data-loc~="{loc}"]')


def test_a_recipe_is_edited_and_a_mistake_is_marked_in_the_formula_of_its_seat(open_page, api):
    page = open_page(refusals=[422], **PHONE)
    open_dialog(page, "More rules")
    score = field(page, "rules.score")
    score.locator("select").select_option("Spades are trumps")
    expect(score.locator("textarea")).to_have_value("(suit == S, value)")
    expect(page.locator("#deal-summary")).to_contain_text("(spades are trumps)")
    score.locator("textarea").fill("(suit == H, value)")
    expect(score.locator("option:checked")).to_have_text("Your own formula")

    page.get_by_label("Picking up the pot").select_option("High cards first")
    page.get_by_label("Picking up the pot").select_option("Each seat its own")
    press(page, "Add a player")
    page.get_by_label("Seat 3 picks up").select_option("Your own formula")
    third = page.get_by_label("Seat 3 picks up")
    third.fill("  (nth, face_down)")
    third.press("Enter")
    expect_error_beside(third, "^“Seat 3 picks up” cannot have 'face_down' at character 7")
    expect(page.locator(".mistake mark")).to_have_text("face_down")
    assert not overflows(page)
    # The part at fault is selected, so typing replaces it.
    page.keyboard.type("mine")

    rules = deal(page, api)["rules"]
    assert rules["score"] == "(suit == H, value)"
    assert rules["pickup"] == ["high_first", "high_first", "(nth, mine)"]
    page.reload()
    expect(page.locator("#about-game")).to_contain_text("a card’s strength: (suit == H, value)")
    press(page, "New game")
    expect(third).to_have_value("(nth, mine)")


@pytest.mark.parametrize("in_room", [False, True])
def test_the_table_tells_of_unlike_cards_that_tie_and_of_cards_that_leave(page, api, in_room):
    rules = {
        "score": "10 if J <= value <= K else value",
        "discard": "value < 5 or value == K",
        "face_down": 1,
    }
    setup = {"hands": ["J 2 9 4", "K 7 8 3"], "rules": rules}
    if in_room:
        page.goto(new_room(api, robots=[2], **setup)["seats"][0]["link"])
        expect(page.locator("#house-rules")).to_contain_text("all face cards are equal, by “10 if J <= value")
    else:
        sit_down(page, api, **setup)
    press(page, "Flip")
    expect_story(page, "War!", "Player 1 and Player 2 tie: the jack and the king are equally strong.")
    expect_counts(page, [3, 3])
    press(page, "Fight!")
    left = "The king and 1 face-down card leave the game."
    expect_story(page, "Player 1 wins the war!", f"The 9 beats the 8. The pot is 6 cards. {left}")
    expect_counts(page, [5, 1])
    press(page, "Flip")
    expect(page.locator("#detail")).to_contain_text("The last with cards, and 4 of them")
    expect(page.locator("#caption-note")).to_have_text(
        "Last turn: Player 1 wins, but takes no card. The 4 beats the 3. "
        "The 4 and the 3 leave the game. Player 2 is out."
    )


def test_the_longest_formulas_leave_a_phone_its_table_and_its_form(open_page, api):
    page = open_page(**PHONE)
    rules = dict.fromkeys(["score", "pickup", "discard", "face_down"], "value" + "*1" * 97)
    sit_down(page, api, hands=["K", "2"], rules=rules)
    expect(page.locator("#caption-note")).to_contain_text("strength goes by the formula below")
    assert not overflows(page)
    press(page, "New game")
    assert page.locator("#deal-dialog footer").bounding_box()["height"] < PHONE["viewport"]["height"] / 3


def test_the_lab_sweeps_recipes_and_formulas_with_commas_in_them(open_page, api):
    page = open_page(refusals=[422])
    page.goto("/#/lab")
    page.get_by_role("radio", name="Compare").check()
    page.get_by_label("Games", exact=True).fill("20")
    page.get_by_label("What varies").select_option("rules.discard")
    for number, text in enumerate(["value in (2, 3)", "", "1 <b> 2"], 1):
        press(page, "Add a formula")
        page.get_by_label(f"Formula {number}").fill(text)
    press(page, "Compare")
    expect_error_beside(page.get_by_label("Formula 3"), "^“Formula 3” cannot have 'b' at character 4")
    page.get_by_label("Formula 3").fill("1 <nth> 2")
    press(page, "Compare")
    expect_status(page, "Done")
    values = [None, "face_up and value == high - 1", "value in (2, 3)", "1 <nth> 2"]
    assert on_show(page, api, "comparisons")["sweep"]["values"] == values

    page.reload()
    expect(page.locator(".side-by-side thead th").last).to_have_text("Cards that leave the game: 1 <nth> 2")
    expect(page.get_by_label("Formula 1")).to_have_value("value in (2, 3)")
    expect(page.get_by_label("beaten by just one rank")).to_be_checked()


def test_a_rule_set_in_the_lab_has_a_pickup_for_each_of_the_players(open_page, api):
    page = open_page(refusals=[422])
    page.goto("/#/lab")
    page.get_by_role("radio", name="Compare").check()
    page.get_by_label("Games", exact=True).fill("20")
    second = page.locator(".variant").nth(1)
    second.get_by_text("House rules").click()
    second.get_by_label("Picking up the pot").select_option("Each seat its own")
    page.get_by_role("textbox", name="Players").fill("3")
    third = second.get_by_label("Seat 3 picks up")
    third.select_option("The whole pile turned over")
    third.fill("(-nth, mien)")
    press(page, "Compare")
    expect_error_beside(third, "^“Seat 3 picks up” cannot have 'mien' at character 8")
    page.keyboard.type("mine")
    press(page, "Compare")
    expect_status(page, "Done")
    pickups = on_show(page, api, "comparisons")["variants"][1]["rules"]["pickup"]
    assert pickups == ["random", "random", "(-nth, mine)"]
    page.reload()
    expect(third).to_have_value("(-nth, mine)")

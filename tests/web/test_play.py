import re

from playwright.sync_api import expect

from tests.support.calls import ok, play, read_all
from tests.web.browsing import (
    PHONE,
    expect_counts,
    expect_error_beside,
    expect_headline,
    expect_turn,
    on_show,
    overflows,
    press,
    shown_cards,
    sit_down,
)

DOUBLE_WAR = {
    "players": ["Ann", "Bob", "Cleo"],
    "hands": ["QH 2 3 4 JS 2 3 4 AS 5", "QS 2 3 4 JD 2 3 4 KH 5", "QD 2 3 4 9C"],
}
MARKUP = "<img src=x onerror=alert(1)>"


def history(api, game):
    return read_all(api, f"/v1/games/{game['id']}/turns")


def open_dialog(page, *sections):
    page.goto("/")
    expect_turn(page, "The deal")
    press(page, "New game")
    for section in sections:
        page.get_by_text(section).click()


def test_one_click_plays_a_turn(open_page, api):
    page = open_page(reduced_motion="no-preference")
    page.goto("/")
    expect_counts(page, [26, 26])
    page.locator("#felt").click()
    expect_turn(page, "Turn 1")
    [turn] = history(api, on_show(page, api, "games"))
    assert shown_cards(page) == [laid["up"] for laid in turn["battles"][0]]


def test_a_game_played_to_the_end_matches_the_api(page, api):
    game = sit_down(page, api, players=["Ann", "Bob"], seed=2)
    press(page, "Flip")
    expect_turn(page, "Turn 1")
    press(page, "To the end")
    expect(page.locator("#flip")).to_have_text("Play again")
    end, turns = on_show(page, api, "games"), history(api, game)
    expect_headline(page, f"{end['players'][end['winner'] - 1]['name']} wins the game!")
    expect(page.locator("#detail")).to_have_text(
        f"All 52 cards, after {end['turn']} turns and {end['wars']} wars."
    )
    expect_counts(page, [player["count"] for player in end["players"]])
    expect(page.locator("#odds-now b")).to_have_text(["100%"])

    for turn in turns[:-1:40]:
        page.get_by_role("slider", name="Turn").fill(str(turn["number"]))
        expect_turn(page, f"Turn {turn['number']} of {end['turn']}")
        expect_counts(page, turn["counts"])
        assert shown_cards(page) == [laid["up"] for laid in turn["battles"][-1]]


def test_autoplay_runs_to_the_end_and_play_again_keeps_the_players(open_page, api):
    page = open_page(reduced_motion="no-preference")
    game = sit_down(page, api, players=["Ann", "Bob"], hands=["K 7 2 3 4 A 9", "5 7 2 3 4 Q 8"])
    page.get_by_label("Speed").select_option("Blitz")
    press(page, "Autoplay")
    expect_headline(page, "Ann wins the game!")
    expect(page.locator("#autoplay")).to_have_attribute("aria-pressed", "false")
    press(page, "Play again")
    expect_turn(page, "The deal")
    again = on_show(page, api, "games")
    assert again["id"] != game["id"]
    assert again["setup"]["players"] == ["Ann", "Bob"]


def test_a_double_war_of_three_builds_up(page, api):
    sit_down(page, api, **DOUBLE_WAR)
    press(page, "Flip")
    expect_headline(page, "War!")
    expect(page.locator("#detail")).to_have_text("Ann, Bob and Cleo tie with queens.")
    expect_counts(page, [9, 9, 4])

    press(page, "Fight!")
    expect_headline(page, "Double war!")
    expect(page).to_have_url(re.compile("battle=2$"))
    page.reload()
    expect(page.locator("#detail")).to_have_text("Ann and Bob tie with jacks. 15 cards are at stake.")
    expect(page.locator(".card.down")).to_have_count(9)
    assert shown_cards(page) == ["JS", "JD", "9C"]

    press(page, "Fight!")
    expect_headline(page, "Ann wins the double war!")
    expect(page.locator("#detail")).to_contain_text("The pot is 23 cards. Cleo is out.")
    expect(page.locator(".card")).to_have_count(23)
    expect(page.get_by_role("img", name="ace of spades")).to_be_visible()
    expect_counts(page, [24, 1, 0])


def test_endings_without_a_winner_are_told_in_plain_words(page, api):
    endings = {
        "This game never ends: it repeats every 6 turns": {"hands": ["A J", "10 K Q"], "rules": "art-of-war"},
        "It’s a draw": {"hands": ["K 2", "K 3 4"], "rules": "codingame"},
        "Stopped at turn 3": {"rules": {"max_turns": 3}, "seed": 1},
    }
    for words, setup in endings.items():
        sit_down(page, api, **setup)
        press(page, "To the end")
        expect_headline(page, words)


def test_the_keyboard_plays_and_a_reload_comes_back(page, api):
    game = sit_down(page, api, seed=2)
    twin = ok(api.post("/v1/games", json=game["setup"]), 201)
    turns = play(api, twin, "all")["turns"]
    war = next(turn for turn in turns if turn["wars"])
    assert war["number"] > 3

    for key in ["Space", "Space", "ArrowRight", "ArrowLeft"]:
        page.keyboard.press(key)
    expect_turn(page, "Turn 2 of 3")
    expect(page).to_have_url(re.compile(rf"{game['id']}\?turn=2$"))
    page.reload()
    expect_turn(page, "Turn 2 of 3")
    expect_counts(page, turns[1]["counts"])

    page.keyboard.press("w")
    expect_headline(page, "War!")
    expect_turn(page, f"Turn {war['number']}")
    page.keyboard.press("e")
    expect_turn(page, f"Turn {len(turns)}")
    page.keyboard.press("n")
    expect(page.get_by_role("dialog", name="New game")).to_be_visible()


def test_a_game_that_another_tab_finished_goes_on(open_page, api):
    page = open_page(refusals=[409])
    turns = play(api, sit_down(page, api, seed=2), "all")["turns"]
    press(page, "Flip")
    expect_turn(page, "Turn 1")
    expect_counts(page, turns[0]["counts"])


def test_the_form_deals_what_was_asked_and_names_stay_text(open_page, api):
    page = open_page(refusals=[422])
    open_dialog(page, "House rules", "Deck and seed")
    press(page, "Add a player")
    page.get_by_label("Player 1").fill(MARKUP)
    page.get_by_label("Rules", exact=True).select_option("Bicycle")
    page.get_by_label("Seed").fill("7")
    face_down = page.get_by_label("Cards face down")
    face_down.fill("99")
    press(page, "Deal")
    expect_error_beside(face_down, "at most 25")

    face_down.fill("2")
    press(page, "Deal")
    names = [MARKUP, "Player 2", "Player 3"]
    expect(page.locator(".seat .name")).to_have_text(names)
    expect(page.locator("#odds-now span")).to_have_text(names)
    expect(page.locator("img[src=x]")).to_have_count(0)
    setup = on_show(page, api, "games")["setup"]
    assert (setup["players"], setup["seed"]) == (names, 7)
    assert (setup["rules"]["face_down"], setup["rules"]["short_hand"]) == (2, "lose")


def test_a_bad_deal_file_is_refused_beside_its_field(open_page):
    page = open_page(refusals=[422])
    open_dialog(page, "Bring your own deal")
    hands = page.get_by_label("Paste the hands")
    hands.fill("K 5 1H\n2 9")
    page.get_by_label("Player 1").fill("Ann")
    press(page, "Deal")
    expect_error_beside(hands, 'line 1, "1H" could be an ace or a one')

    hands.fill("K 5 AH\n2 9")
    press(page, "Deal")
    expect_counts(page, [3, 2])
    expect(page.locator(".seat .name")).to_have_text(["Ann", "Player 2"])


def test_a_dropped_file_is_dealt_in_any_encoding(page, api):
    sit_down(page, api)
    transfer = page.evaluate_handle(
        """bytes => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "deal.txt"));
            return transfer;
        }""",
        list("Zoë: K♠ 5♥\nBob: 2♦ 9♣ 3♣\n".encode("utf-16")),
    )
    page.dispatch_event("#felt", "drop", {"dataTransfer": transfer})
    expect(page.locator(".seat .name")).to_have_text(["Zoë", "Bob"])
    expect_counts(page, [2, 3])


def test_a_link_to_a_lost_game_offers_a_new_one(open_page):
    page = open_page(refusals=[404])
    page.goto("/#/games/lost")
    expect_headline(page, "No game on the table")
    expect(page.locator("#notice")).to_contain_text("lost")
    press(page, "Deal")
    expect_counts(page, [26, 26])


def test_any_crowd_fits_a_phone(open_page, api):
    page = open_page(**PHONE)
    for players in (2, 8, 20):
        sit_down(page, api, players=[f"{seat} {'Wolfgang ' * 10}" for seat in range(players)], seed=3)
        page.locator("#flip").tap()
        expect_turn(page, "Turn 1")
        felt = page.locator("#felt").bounding_box()
        cards = page.locator(".card").evaluate_all("all => all.map(card => card.getBoundingClientRect())")
        assert len(cards) == players
        assert all(card["width"] >= 55 and card["bottom"] < felt["y"] + felt["height"] for card in cards)
        assert not overflows(page)

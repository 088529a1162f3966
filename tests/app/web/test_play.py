import re

from playwright.sync_api import expect

from tests.app.web.browsing import (
    PHONE,
    expect_counts,
    expect_headline,
    expect_turn,
    on_show,
    overflows,
    press,
    shown_cards,
    sit_down,
)
from tests.support.calls import ok, play, read_all

DOUBLE_WAR = {
    "players": ["Ann", "Bob", "Cleo"],
    "hands": ["QH 2 3 4 JS 2 3 4 AS 5", "QS 2 3 4 JD 2 3 4 KH 5", "QD 2 3 4 9C"],
}


def history(api, game):
    return read_all(api, f"/v1/games/{game['id']}/turns")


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
    expect(page.locator("#flip")).to_have_text("Game over")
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
    expect(page).to_have_url(re.compile(rf"{game['id']}\?turn=2&seen=3$"))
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


def test_a_link_to_a_lost_game_shows_nothing_of_the_last_and_offers_a_new_one(open_page, api):
    page = open_page(refusals=[404])
    sit_down(page, api, players=["Ann", "Bob"])
    expect(page.locator("#odds-now")).to_contain_text("Ann")
    page.goto("/#/games/lost")
    expect_headline(page, "No game on the table")
    expect(page.locator("#notice")).to_contain_text("not there")
    expect(page.locator("#odds-now, #odds, #odds-note, #turn-count, #about-game")).to_have_text([""] * 5)
    press(page, "Deal")
    expect_counts(page, [26, 26])


def test_the_odds_are_those_of_the_turn_on_show(page, api):
    game = sit_down(page, api, seed=7)
    press(page, "To the end")
    expect(page.locator("#flip")).to_have_text("Game over")
    page.get_by_role("slider", name="Turn").fill("273")
    expect(page.locator("#odds-note")).to_contain_text("after turn 273")
    odds = ok(api.get(f"/v1/games/{game['id']}/odds", params={"turn": 273, "know": "cards"}))
    expect(page.locator("#odds-now b")).to_have_text([f"{seat['probability']:.0%}" for seat in odds["wins"]])


def test_turns_that_were_fetched_ahead_stay_unseen(page, api):
    sit_down(page, api, seed=7)
    lines = []
    page.on("request", lambda request: lines.extend(re.findall(r"odds.*turn=(\d+)", request.url)))
    press(page, "Next war")
    expect(page).to_have_url(re.compile("turn=28&battle=1$"))
    assert on_show(page, api, "games")["turn"] > 28
    page.reload()
    expect_turn(page, "Turn 28")
    expect(page.locator("#odds-note")).to_contain_text("after turn 27")
    press(page, "One turn back")
    expect_turn(page, "Turn 27")
    assert max(map(int, lines)) == 27


def test_the_verdict_says_why_a_low_card_wins_and_outlasts_the_ending(page, api):
    sit_down(page, api, hands=["9", "9", "5", "5", "3 6"], rules="art-of-war")
    press(page, "To the end")
    expect_headline(page, "Player 5 wins the game!")
    expect(page.locator("#caption-note")).to_contain_text(
        "too few cards to fight. So the 3 is the best card left."
    )

    sit_down(page, api, hands=["2 5", "A 6"], rules="pyanitsa")
    press(page, "Flip")
    expect(page.locator("#detail")).to_have_text("The 2 beats the ace.")
    expect(page.locator("#caption-note")).to_have_text("The lowest card beats the highest.")


def test_steady_tapping_stops_at_the_result_and_play_again_deals_anew(page, api):
    page.clock.install()
    game = sit_down(page, api, hands=["A J", "10 K Q"], rules={"max_turns": 2})
    for _ in range(6):
        page.locator("#flip").click(force=True)
        page.clock.fast_forward(2000)
    expect_headline(page, "Stopped at turn 2")
    assert game["id"] in page.url

    press(page, "Play again")
    expect_turn(page, "The deal")
    before, after = game["setup"]["hands"], on_show(page, api, "games")["setup"]["hands"]
    assert after != before
    assert [len(hand) for hand in after] == [2, 3]
    assert sorted(after[0] + after[1]) == sorted(before[0] + before[1])


def test_the_words_fit_the_cards_on_the_table(page, api):
    sit_down(page, api, hands=["50", "50", "50 7", "10 9", "12 13"], rules="art-of-war")
    press(page, "Flip")
    press(page, "Fight!")
    expect(page.locator("#detail")).to_contain_text("Only Player 3 is left in the fight.")

    sit_down(page, api, players=5, seed=1)
    press(page, "To the end")
    expect(page.locator("#detail")).to_contain_text("All 50 cards that were dealt")
    expect(page.locator("#about-game")).to_contain_text("52 cards, 2 left out")


def test_no_number_in_a_fan_is_half_covered(open_page, api):
    page = open_page(**PHONE)
    sit_down(page, api, hands=["60 1 50 2 40 3 30 9", "60 1 50 2 40 3 20 9"], rules={"face_down": 1})
    for button in ("Flip", "Fight!", "Fight!", "Fight!"):
        press(page, button)
    expect_headline(page, "Player 1 wins the triple war!")
    uncovered = (
        page.locator(".seat")
        .first.locator(".card:not(.spent, .shown)")
        .evaluate_all("""all => all.map(card => {
        const dot = card.appendChild(document.createElement("i"));
        return [10, 30].every((left) => {
            Object.assign(dot.style, { position: "absolute", left: `${left}%`, top: "10%" });
            const { x, y } = dot.getBoundingClientRect();
            return document.elementFromPoint(x, y).closest(".card") === card;
        }) && card.querySelector("img").alt;
    })""")
    )
    assert uncovered == ["50", "40"]


def test_a_card_that_failed_to_load_comes_back(open_page, api):
    page = open_page(refusals=["ERR_FAILED"])
    sit_down(page, api, hands=["K 2", "5 3"])
    page.route("**/v1/cards/*", lambda route: route.abort())
    press(page, "Flip")
    expect_turn(page, "Turn 1")
    king = page.get_by_alt_text("king")
    expect(king).to_have_js_property("complete", True)
    expect(king).to_have_js_property("naturalWidth", 0)
    page.unroute("**/v1/cards/*")
    expect(king).to_have_js_property("naturalWidth", 500)


def test_the_game_in_progress_outlasts_a_reload_in_the_lab(page, api):
    game = sit_down(page, api, seed=2)
    press(page, "Flip")
    expect_turn(page, "Turn 1")
    page.get_by_role("link", name="Lab").click()
    page.reload()
    page.get_by_role("link", name="Play", exact=True).click()
    expect_turn(page, "Turn 1")
    assert game["id"] in page.url


def test_the_banner_goes_when_an_outage_is_over(open_page, api):
    page = open_page(refusals=["ERR_INTERNET_DISCONNECTED"])
    sit_down(page, api)
    page.context.set_offline(True)
    press(page, "Flip")
    expect(page.locator("#notice")).to_contain_text("does not answer")
    page.context.set_offline(False)
    expect(page.locator("#notice")).to_be_hidden()
    expect(page.locator("#odds-note")).to_contain_text("at the deal")


def test_a_phone_shows_where_names_differ_and_the_whole_caption(open_page, api):
    page = open_page(**PHONE)
    names = [
        "Christopher",
        "Christina",
        "Alexandria",
        "Alexandros",
        "Maximilian",
        "Bartholomew",
        "Jo",
        "Wilhelmina",
    ]
    sit_down(
        page, api, players=names, hands=["9", "9", "5", "4", "3 2", "2 2", "2 3", "7 3"], rules="art-of-war"
    )
    press(page, "Flip")
    press(page, "Fight!")
    expect(page.locator("#detail")).to_contain_text("are out.")
    assert page.locator("#detail").evaluate("text => text.scrollHeight <= text.clientHeight + 1")
    caption, seats = (page.locator(part).bounding_box() for part in ("#story", "#seats"))
    assert caption["y"] + caption["height"] <= seats["y"] + 1

    ends = page.locator(".seat .name > :nth-child(2)")
    expect(ends).to_have_text(["opher", "ina", "ia", "os"])
    for end in ends.all():
        part, name = end.bounding_box(), end.locator("..").bounding_box()
        assert part["width"] >= 6
        assert part["x"] + part["width"] <= name["x"] + name["width"] + 1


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

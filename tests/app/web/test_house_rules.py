"""The form that is made from the rule options, and the stories that the table tells under them."""

import re

from playwright.sync_api import expect

from tests.app.rooms.calls import new_room
from tests.app.web.browsing import (
    PHONE,
    expect_counts,
    expect_error_beside,
    expect_headline,
    expect_turn,
    on_show,
    open_dialog,
    overflows,
    press,
    sit_down,
)
from tests.support.calls import ok


def deal(page, api):
    before = on_show(page, api, "games")["id"]
    press(page, "Deal")
    expect(page).not_to_have_url(re.compile(before))
    expect_turn(page, "The deal")
    return on_show(page, api, "games")["setup"]


def expect_story(page, headline, detail):
    expect_headline(page, headline)
    expect(page.locator("#detail")).to_have_text(detail)


def set_option(field, option):
    """Give each value that the option's field offers, once the field holds it."""
    choice, typed = field.locator("select"), field.locator("input")
    if option["default"] is False:
        for value in (True, False):
            typed.set_checked(value)
            yield value
    if free := option["example"] or option["maximum"]:
        if option["words"]:
            choice.select_option(":typed")
        typed.fill(str(free))
        yield free
    for recipe in option["recipes"]:
        choice.select_option(label=recipe["label"])
        yield recipe["formula"]
    if option["default"] is None:
        choice.select_option("Off") if option["words"] or option["recipes"] else typed.fill("")
        yield None
    for word in option["words"]:
        choice.select_option(label=word["label"])
        yield word["value"]


def test_the_form_offers_every_option_and_one_that_it_has_never_met(page, api):
    options = ok(api.get("/v1/rule-options"))["items"]
    word = {"value": "all", "label": "All of them", "says": ""}
    novel = {"name": "dares", "label": "Dares", "default": None, "words": [word], "common": False}
    options.append(options[0] | novel)
    page.route("**/rule-options", lambda route: route.fulfill(json={"items": options}))
    open_dialog(page)
    fields = [page.locator(f'[data-loc~="rules.{option["name"]}"]') for option in options]
    for field, option in zip(fields, options, strict=True):
        expect(field.locator("label")).to_have_text(option["label"])
        expect(field).to_be_visible(visible=option["common"])

    page.get_by_text("More rules").click()
    # The request is only looked at. Without an answer, the dialog stays open.
    page.evaluate(
        """() => {
            const real = fetch;
            window.fetch = (address, request) => {
                if (address !== "v1/games") return real(address, request);
                window.asked = JSON.parse(request.body).rules;
                return Promise.resolve(new Response("{}", { status: 409 }));
            };
        }"""
    )
    # The form takes no notice of a submit until the one before is answered.
    submit = """async form => {
        window.asked = null;
        for (let tries = 0; !asked && tries < 500; tries++) {
            form.requestSubmit();
            await new Promise(resolve => setTimeout(resolve));
        }
        return asked;
    }"""
    for field, option in zip(fields, options, strict=True):
        values = [
            (value, page.locator("#deal-dialog form").evaluate(submit)[option["name"]])
            for value in set_option(field, option)
        ]
        assert values
        assert all(chosen == sent for chosen, sent in values), values


def test_the_dialog_keeps_the_rules_and_the_deck_of_the_game_on_the_table(open_page, api):
    page = open_page(refusals=[422], **PHONE)
    rules = {
        "pickup": ["high_first", "random"],
        "face_down": "pips",
        "ranking": "K 2 A",
        "suit_order": "CDHS",
        "wars_to_win": 2,
        "at_limit": "most_cards",
        "max_turns": 40,
    }
    game = sit_down(page, api, rules=rules, deck={"cards": "AS AH 2S 2H KS KH"})
    expect(page.locator("#about-game")).to_contain_text(
        "Classic rules (as many face down as the tied card counts; picking up the pot: high cards first / "
        "under the hand, in any order; most cards wins "
        "at turn 40; wars to win: 2; ranked K 2 A; suits rank CDHS) · 2 players · 6 cards (AS AH 2S"
    )
    press(page, "New game")
    expect(page.get_by_label("Seat 1 picks up")).to_have_value("high_first")
    assert not overflows(page)
    setup = deal(page, api)
    assert setup == game["setup"] | {"seed": setup["seed"]}

    press(page, "New game")
    suits, upset = page.get_by_label("Suits that break a tie"), page.get_by_label("lowest card beats")
    upset.check()
    press(page, "Deal")
    expect_error_beside(suits, "cannot go with “The lowest card beats the highest”")
    suits.fill("")
    page.get_by_label("Wars that win").fill("")
    rules = deal(page, api)["rules"]
    assert (rules["suit_order"], rules["wars_to_win"], rules["lowest_beats_highest"]) == (None, None, True)


def test_taking_ties_back_comes_with_a_warning_and_solve_says_what_it_cannot_follow(open_page):
    page = open_page(refusals=[422])
    page.goto("/#/lab")
    rules = page.locator('#experiment [data-loc="rules"]')
    for fold in ("House rules", "More rules"):
        rules.get_by_text(fold).click()
    rules.get_by_label("When cards tie").select_option("return")
    warning, at_limit = rules.locator(".warning"), rules.get_by_label("When time is up")
    expect(warning).to_contain_text("most games never end. Set “When time is up” to “Most cards wins”")
    at_limit.select_option("Most cards wins")
    expect(warning).to_be_hidden()

    page.get_by_role("radio", name="Solve").check()
    press(page, "Solve")
    expect_error_beside(at_limit, "^Solve cannot follow this choice of “When time is up”. Change it, or")


def test_a_tie_is_thrown_away_or_taken_back(page, api):
    sit_down(page, api, hands=["8 9 6", "8 4 2"], rules={"ties": "discard"})
    press(page, "Flip")
    expect_story(page, "A tie: thrown away", "Player 1 and Player 2 tie with 8s. The 2 cards leave the game.")
    expect_counts(page, [2, 2])
    press(page, "Flip")
    expect_story(page, "Player 1 takes 2 cards", "The 9 beats the 4.")

    sit_down(page, api, hands=["9 5", "9 6", "2 3"], rules={"ties": "return"})
    press(page, "Flip")
    expect_story(page, "A tie: taken back", "The best cards tie. Each takes their own card back.")
    expect_counts(page, [2, 2, 2])


def test_the_wars_won_and_the_cards_aside_are_those_of_the_moment_on_show(page, api):
    rules = {"preset": "one-pass", "wars_to_win": 2}
    sit_down(page, api, hands=["K 7 9 5 Q 2", "3 7 4 5 J 2"], rules=rules)
    tallies = page.locator(".seat").first.locator(".tallies span")
    expect(tallies).to_have_text(["0 aside", "0 of 2 wars"])
    press(page, "To the end")
    expect_story(page, "Player 1 wins the game!", "The first to win 2 wars, after 3 turns and 2 wars.")
    expect(tallies).to_have_text(["10 aside", "2 of 2 wars"])
    page.locator("#scrub").fill("1")
    expect_turn(page, "Turn 1 of 3")
    press(page, "Flip")
    expect_headline(page, "War!")
    expect(tallies).to_have_text(["2 aside", "0 of 2 wars"])
    press(page, "Fight!")
    expect_story(page, "Player 1 wins the war!", "The 9 beats the 4. The pot is 4 cards. Wars won: 1 of 2.")
    expect(tallies).to_have_text(["6 aside", "1 of 2 wars"])


def test_each_ending_is_told_as_it_came_about(page, api):
    timed, won, drawn = {"max_turns": 2, "at_limit": "most_cards"}, "Player 1 wins the game!", "It’s a draw"
    endings = [
        (["K 5 2", "3 4 9"], timed, won, "^Time is up after 2 turns .* The most cards win: 5 to 1.$"),
        (["K 2", "3 4"], timed, drawn, "^Time is up .* Player 1 and Player 2 have 2 cards each.$"),
        (["K 7", "3 7"], "one-pass", won, "^The pass is over after 2 turns and 1 war. .*: 2 to 0.$"),
        (["K 2 7", "3 4 7"], "one-pass", drawn, "^The pass is over .* have 2 cards each.$"),
        (["8 9", "8 4"], {"ties": "discard"}, won, "^The last with cards, and 2 .* threw away 2 cards.$"),
        (["8 3", "8 3"], {"ties": "discard"}, drawn, "^Every card has been thrown away"),
        (
            ["8 3", "8 4 5 6 7"],
            "codingame",
            drawn,
            "^There were too few cards .* 2 cards stay on the table.$",
        ),
    ]
    for hands, rules, headline, detail in endings:
        sit_down(page, api, hands=hands, rules=rules)
        press(page, "To the end")
        expect_story(page, headline, re.compile(detail))


def test_under_another_order_the_service_says_who_leads_and_the_table_names_the_order(page, api):
    sit_down(page, api, hands=["2S 9C 5H", "KS 9S 4H"], rules={"ranking": "reversed", "suit_order": "CDHS"})
    press(page, "Flip")
    expect_story(page, "Player 1 takes 2 cards", "The 2 of spades beats the king of spades.")
    expect(page.locator("#caption-note")).to_have_text(
        "The lowest card wins. Ties go to spades, then hearts, then diamonds, then clubs."
    )
    press(page, "Flip")
    expect_story(page, "Player 2 takes 2 cards", "The 9 of spades beats the 9 of clubs.")
    expect(page.locator(".seat.leads .name")).to_have_text("Player 2")


def test_a_room_tells_the_same_stories(page, api):
    def join(hands, **rules):
        room = new_room(api, hands=hands, robots=[2], rules={"preset": "one-pass", **rules})
        page.goto(room["seats"][0]["link"])
        expect_headline(page, "Ready for War?")

    tallies = page.locator(".seat").first.locator(".tallies span")
    join(["7 9 2", "7 4 3"], wars_to_win=2)
    press(page, "Flip")
    expect_headline(page, "War!")
    expect(tallies).to_have_text(["0 aside", "0 of 2 wars"])
    press(page, "Fight!")
    expect(tallies).to_have_text(["4 aside", "1 of 2 wars"])
    press(page, "Flip")
    expect_story(page, "Player 1 wins the game!", re.compile("The most cards win: 4 to 2.$"))

    join(["8 9", "8 4"], ties="discard")
    press(page, "Flip")
    expect_story(page, "A tie: thrown away", re.compile("The 2 cards leave the game.$"))

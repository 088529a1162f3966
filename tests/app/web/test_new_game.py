import os

from playwright.sync_api import expect

from tests.app.web.browsing import (
    PHONE,
    drop_file,
    expect_counts,
    expect_error_beside,
    on_show,
    open_dialog,
    press,
    sit_down,
)

MARKUP = "<img src=x onerror=alert(1)>"


def test_the_form_deals_what_was_asked_and_names_stay_text(open_page, api):
    page = open_page(refusals=[422])
    open_dialog(page, "Deck and seed")
    press(page, "Add a player")
    page.get_by_label("Player 1").fill(MARKUP)
    page.get_by_label("Rules", exact=True).select_option("Bicycle")
    page.get_by_label("Seed").fill("7")
    face_down = page.get_by_label("Cards face down")
    face_down.fill("99")
    press(page, "Deal")
    expect_error_beside(face_down, "^“Cards face down in a war” should be at most 25")

    face_down.fill("2")
    press(page, "Deal")
    names = [MARKUP, "Player 2", "Player 3"]
    expect(page.locator(".seat .name")).to_have_text(names)
    expect(page.locator("#odds-now .name")).to_have_text(names)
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


def test_the_top_card_may_be_written_last(page, api):
    open_dialog(page, "Bring your own deal")
    page.get_by_label("Paste the hands").fill("K 5\n2 9 3")
    page.get_by_label("The last card of each hand").check()
    press(page, "Deal")
    expect_counts(page, [2, 3])
    assert on_show(page, api, "games")["setup"]["hands"] == [["5", "K"], ["3", "9", "2"]]


def test_a_dropped_file_is_dealt_in_any_encoding(page, api):
    sit_down(page, api)
    drop_file(page, "Zoë: K♠ 5♥\nBob: 2♦ 9♣ 3♣\n".encode("utf-16"))
    expect(page.locator(".seat .name")).to_have_text(["Zoë", "Bob"])
    expect_counts(page, [2, 3])


def test_advice_on_a_deal_file_names_the_controls(open_page):
    page = open_page(refusals=[422])
    open_dialog(page, "Bring your own deal")
    hands = page.get_by_label("Paste the hands")
    advice = {
        "K 5 9 2": "deck to deal, set Layout to “One deck, dealt to the players above”",
        "Ann: K 5\n9 2\nBob: 3": "set Layout to “A heading for each player”",
        "K layout=lines\n2 9": '"layout=lines"',
    }
    for text, words in advice.items():
        hands.fill(text)
        press(page, "Deal")
        expect_error_beside(hands, words)


def test_a_file_that_was_saved_again_is_no_outage_and_typed_hands_are_kept(open_page, tmp_path):
    page = open_page(refusals=[422])
    open_dialog(page, "Bring your own deal")
    hands, picker, file = (
        page.get_by_label("Paste the hands"),
        page.locator("[type=file]"),
        tmp_path / "deal.txt",
    )
    hands.fill("A K\nQ J")
    file.write_text("K 5 1H\n2 9")
    os.utime(file, (1e9, 1e9))
    picker.set_input_files(file)
    press(page, "Deal")
    expect_error_beside(hands, '"1H"')
    expect(hands).to_have_value("A K\nQ J")

    file.write_text("K 5 AH\n2 9")
    press(page, "Deal")
    expect_error_beside(hands, "deal.txt has changed")
    picker.set_input_files(file)
    press(page, "Deal")
    expect_counts(page, [3, 2])


def test_a_dropped_file_is_dealt_by_the_rules_on_the_table(page, api):
    for hands, preset in [([2, 3], "art-of-war"), ([3, 2], "bataille")]:
        game = sit_down(page, api, rules=preset)
        drop_file(page, "\n".join("KS " * count for count in hands).encode())
        expect_counts(page, hands)
        assert on_show(page, api, "games")["setup"]["rules"] == game["setup"]["rules"]


def test_typed_names_are_used_or_a_note_says_why_not(page):
    open_dialog(page, "Bring your own deal")
    seated = {
        "K 5\n2 9\n3 4": (["Ann", "Bob", "Player 3"], None),
        "Zoë: K 5\nBob: 2 9": (["Zoë", "Bob"], "The deal names its own players, so Ann is not at the table."),
    }
    page.get_by_label("Player 1", exact=True).fill("Ann")
    page.get_by_label("Player 2", exact=True).fill("Bob")
    for text, (names, note) in seated.items():
        page.get_by_label("Paste the hands").fill(text)
        press(page, "Deal")
        expect(page.locator(".seat .name")).to_have_text(names)
        expect(page.locator("#notice p:visible")).to_have_text([note] if note else [])
        page.keyboard.press("n")

    press(page, "Add a player")
    page.get_by_role("textbox", name="Player 3").fill("Cleo")
    page.get_by_label("Paste the hands").fill("K 5\n2 9")
    press(page, "Deal")
    expect(page.locator("#notice")).to_contain_text("The deal has 2 hands, so Cleo is not at the table.")


def test_the_dialog_stops_autoplay_and_closes_on_going_back(page, api):
    first = sit_down(page, api, seed=2)
    sit_down(page, api, seed=7)
    page.get_by_label("Speed").focus()
    page.keyboard.press("a")
    expect(page.locator("#autoplay")).to_have_attribute("aria-pressed", "true")
    press(page, "New game")
    expect(page.locator("#autoplay")).to_have_attribute("aria-pressed", "false")
    expect(page.locator("#deal-dialog")).to_be_visible()
    page.go_back()
    expect(page.locator("#deal-dialog")).to_be_hidden()
    assert on_show(page, api, "games")["id"] == first["id"]


def test_an_ambiguous_file_offers_its_readings(open_page, api):
    page = open_page(refusals=[422])
    open_dialog(page, "Bring your own deal")
    hands = page.get_by_label("Paste the hands")
    for text, reading, dealt in [
        ("6\n0 2 4\n5 1 3", "3 players", [1, 3, 3]),
        ("6\n0 2 4\n5 1 3", "2 players", [3, 3]),
        ("2 7 1\n4 3 5 6 4", "A count, then the cards", [2, 4]),
    ]:
        hands.fill(text)
        press(page, "Deal")
        expect_error_beside(hands, f"Choose.*“{reading}”")
        press(page, reading)
        expect_counts(page, dealt)
        page.keyboard.press("n")

    hands.fill("K 5\n2 9\n3 4")
    page.get_by_label("There is a hand for each").check()
    page.get_by_label("Layout").select_option("lines")
    press(page, "Deal")
    expect_error_beside(hands, "^Read as “A line for each player”, .* but 2 players are listed.")


def test_what_deal_will_do_is_in_view_and_hands_and_seed_last_one_deal(open_page, api):
    page = open_page(**PHONE)
    open_dialog(page, "Deck and seed", "Bring your own deal")
    summary = page.locator("#deal-summary")
    page.get_by_label("Paste the hands").fill("K 5\n2 9 3\n4")
    page.get_by_label("The last card of each hand").check()
    page.get_by_label("Seed").fill("7")
    page.get_by_label("Player 1").fill("Ann")
    expect(summary).to_have_text("Deals the pasted hands, last card on top · Classic rules · seed 7")
    expect(summary).to_be_in_viewport()
    press(page, "Deal")
    expect_counts(page, [2, 3, 1])
    first = on_show(page, api, "games")["setup"]

    press(page, "New game")
    page.get_by_label("Player 2", exact=True).fill("Bob")
    expect(summary).to_have_text("Shuffles 52 cards for Ann and Bob · Classic rules")
    press(page, "Deal")
    expect_counts(page, [26, 26])
    assert on_show(page, api, "games")["setup"]["seed"] != 7

    press(page, "New game")
    press(page, "Use the last deal again")
    press(page, "Deal")
    expect_counts(page, [2, 3, 1])
    assert on_show(page, api, "games")["setup"]["hands"] == first["hands"]


def test_a_preset_says_what_it_replaces_and_only_a_typed_limit_is_sent(page):
    def sent_rules():
        with page.expect_request("**/v1/games") as sent:
            press(page, "Deal")
        expect(page.locator("#deal-dialog")).to_be_hidden()
        return sent.value.post_data_json["rules"]

    open_dialog(page)
    assert "max_turns" not in sent_rules()
    press(page, "New game")
    page.get_by_label("Stop at turn").fill("500")
    page.get_by_label("Rules", exact=True).select_option("Bicycle")
    expect(page.get_by_text("Bicycle replaced your own rules: stop at turn 500.")).to_be_visible()
    press(page, "Keep mine")
    assert sent_rules().items() >= {"max_turns": 500, "face_down": 1}.items()

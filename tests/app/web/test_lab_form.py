import re

from playwright.sync_api import expect

from tests.app.web.browsing import expect_error_beside, expect_status, on_show, open_run, panel, press
from tests.support.calls import ok, simulate


def test_rule_sets_go_by_their_rules_until_they_are_named(page, api):
    page.goto("/#/lab")
    page.get_by_role("radio", name="Compare").check()
    page.get_by_label("Games", exact=True).fill("1e3")
    for variant, face_down in zip(page.locator(".variant").all(), "531", strict=True):
        variant.get_by_label("Rules", exact=True).select_option("Classic")
        variant.get_by_text("House rules").click()
        variant.get_by_label("Cards face down").fill(face_down)
    press(page, "Compare")
    expect(page.locator("thead th")).to_have_text(
        ["Classic (5 face down)", "Classic", "Classic (1 face down)"]
    )
    expect(panel(page, "Mean length")).to_contain_text("“Classic (5 face down)” is shortest")
    expect(panel(page, "Side by side")).to_contain_text("at 3 seconds a turn")

    page.reload()
    first = page.locator(".variant").first
    first.get_by_text("House rules").click()
    expect(first.get_by_label("Cards face down")).to_have_value("5")
    first.get_by_label("Cards face down").fill("2")
    expect(first.get_by_label("Rule set 1", exact=True)).to_have_value("")
    expect(first.get_by_label("Rule set 1", exact=True)).to_have_attribute(
        "placeholder", "Classic (2 face down)"
    )


def test_the_form_asks_for_the_run_on_show(page, api):
    hands = [{"holding": "A A", "size": 8}, "rest", "rest"]
    job = simulate(api, games=40, deck={"ranks": 6}, hands=hands, rules={"preset": "bicycle", "face_down": 2})
    open_run(page, "simulations", job)
    press(page, "Simulate")
    expect(page).not_to_have_url(re.compile(job["id"]))
    again = on_show(page, api, "simulations")
    assert (again["games"], again["setup"]) == (40, job["setup"])

    open_run(page, "simulations", simulate(api, games=1, hands=["K 2", "5 9"]))
    expect(page.get_by_text("that this form cannot hold")).to_be_visible()


def test_a_chosen_deck_stays_from_tab_to_tab(page):
    page.goto("/#/lab")
    ranks, suits = page.get_by_label("Ranks"), page.get_by_label("Suits", exact=True)
    for tab, usual in [("Solve", "4"), ("Simulate", "13")]:
        page.get_by_role("radio", name=tab).check()
        expect(ranks).to_have_value(usual)
    ranks.fill("4")
    suits.fill("1")
    for tab in ("Compare", "Solve", "Simulate"):
        page.get_by_role("radio", name=tab).check()
        assert (ranks.input_value(), suits.input_value()) == ("4", "1")


def test_numbers_are_read_as_people_write_them_and_never_guessed(page, api):
    page.goto("/#/lab")
    games = page.get_by_label("Games", exact=True)
    for text in ("", "2.5", "1,00", "many"):
        games.fill(text)
        press(page, "Simulate")
        expect_error_beside(games, "^“Games” needs a whole number.$")
    for text, count in [("1.5e2", "150"), ("1.000", "1,000"), ("2 000", "2,000")]:
        games.fill(text)
        press(page, "Simulate")
        expect(page.locator("#run h2")).to_have_text(f"{count} games")


def test_refusals_name_the_controls(open_page):
    page = open_page(refusals=[422])
    page.goto("/#/lab")
    page.get_by_label("Play every deal").check()
    press(page, "Simulate")
    pickup = page.get_by_label("Picking up the pot").first
    expect_error_beside(pickup, "Change “Picking up the pot”, or choose Solve.$")
    pickup.select_option("In seat order")
    press(page, "Simulate")
    expect(page.locator('[data-loc="games"] .error')).to_contain_text("untick “Play every deal once instead”")


def test_a_double_click_starts_one_run(page, api):
    page.goto("/#/lab")
    page.get_by_label("Games", exact=True).fill("77")
    page.get_by_role("button", name="Simulate").dblclick(delay=100)
    expect_status(page, "^Done")
    assert [job["games"] for job in ok(api.get("/v1/simulations"))["items"]].count(77) == 1
